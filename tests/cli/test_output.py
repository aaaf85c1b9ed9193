from wordkin.cli.output import print_table


def test_columns_line_up_by_their_width_on_the_screen(capsys):
    print_table([("猫", 0.5, 1200), ("horse", 1234.56, None)])
    assert capsys.readouterr().out == "  猫     0.5000  1,200\n  horse   1,235\n"
