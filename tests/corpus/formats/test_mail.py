import mailbox
from email.message import EmailMessage

import pytest
from corpus.samples import sentences, tarred, write

import wordkin as wk
from wordkin.corpus.formats import mail

OWN = "The café is open."
FOUND = "The café is open ."


def message(text=OWN, subject="Café", **how):
    made = EmailMessage()
    made["From"], made["Subject"] = "Sales Désk <Sales@example.org>", subject
    made["Date"] = "Tue, 04 May 1999 10:00:00 +0200"
    made.set_content(text, **how)
    return made


def read(path, **options):
    return sentences(path, parser="none", **options)


@pytest.mark.parametrize(
    "text",
    [
        f"On 3 May, Ann <ann@example.org>\nwrote:\n\n> Is it shut?\n>> No.\n\n{OWN}",
        f"Am 3. Mai um 10:15 schrieb Ann:\n> Ist es zu?\n{OWN}\n-- \nSales desk",
        f"{OWN}\n\n -----Original Message-----\nFrom: Ann\n\nIs it shut?",
        f"{OWN}\n\nFrom: Ann\nSent: Monday\n\nIs it shut?",
    ],
)
def test_quotations_and_signatures_are_not_counted(tmp_path, text):
    assert read(write(tmp_path, "a.eml", bytes(message(text)).replace(b"\n", b"\r\n"))) == [FOUND]


def test_a_message_is_read_once_whatever_its_parts_and_encodings(tmp_path):
    both = message(charset="iso-8859-1", cte="base64")
    both.add_alternative(f"<p>{OWN}</p>", subtype="html")
    both.add_attachment("An attachment.")
    page = f"<p>{OWN}</p><div class=gmail_quote>Ann wrote:<blockquote>Shut?</blockquote></div>"
    write(tmp_path, "a.eml", bytes(both))
    write(tmp_path, "b.eml", bytes(message(page, subtype="html")))
    write(tmp_path, "c.eml", bytes(message(cte="8bit")).replace(b'utf-8"', b'unknown"'))
    where = "year = 1999 and subject = 'Café' and author = 'Sales Désk' and sender like 'sales@%'"
    assert read(tmp_path, where=where) == [FOUND] * 3


def test_a_part_in_plain_text_does_not_displace_a_message_in_html(tmp_path):
    page = message(f"<p>{OWN}</p>", subtype="html")
    page.add_attachment(f"Come <in>.\n{'_' * 47}\nSales mailing list", disposition="inline")
    assert read(write(tmp_path, "a.eml", bytes(page))) == [FOUND, "Come < in > ."]


@pytest.mark.parametrize("block", [101, 1 << 20])
def test_an_mbox_is_cut_as_the_standard_library_wrote_it(tmp_path, monkeypatch, block):
    monkeypatch.setattr(mail, "_BLOCK", block)
    box = mailbox.mbox(tmp_path / "Inbox")
    for number in range(30):
        box.add(message(f"{OWN}\n\nFrom here it is {number} miles."))
    box.close()
    expected = [s for n in range(30) for s in (FOUND, f"From here it is {n} miles .")]
    assert read(tmp_path) == expected
    assert wk.read_corpus(tmp_path, shard_bytes=4000).summary().documents == 30


def test_a_maildir_is_read_with_its_folders_but_not_its_trash(tmp_path):
    box = mailbox.Maildir(tmp_path / "in")
    for folder in (box, box.add_folder("Sent"), box.add_folder("Trash")):
        folder.add(message())
    write(tmp_path, "in/dovecot-uidlist", "3 V1 N2")
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    packed = tarred({str(path.relative_to(tmp_path)): path.read_bytes() for path in files})
    assert read(tmp_path / "in") == read(write(tmp_path, "a.tgz", packed)) == [FOUND] * 2


@pytest.mark.parametrize("start", ["From: Ann\nTo: Bo", "From 9:00 to 10:00\nPlace: here"])
def test_a_typed_memo_stays_text(tmp_path, start):
    path = write(tmp_path, "a.txt", f"{start}\n\n> Is it shut?")
    assert "shut" in " ".join(read(path))


def test_a_message_that_an_editor_saved_anew_is_the_same(tmp_path):
    text = message(OWN + " " * 70 + "It is.", cte="quoted-printable").as_string()
    write(tmp_path, "a.eml", text.encode("utf-16"))
    write(tmp_path, "b.eml", text.replace("\n", "\r"))
    write(tmp_path, "c.eml", text.replace("printable", "printable ").replace("=\n", "=  \n"))
    assert read(tmp_path) == [FOUND, "It is ."] * 3


def test_what_is_no_message_is_a_fault(tmp_path):
    with pytest.raises(wk.InputError, match=r"a\.eml: it has no headers"):
        read(write(tmp_path, "a.eml", b"\x01\x02 junk"))
