// Looks each line of standard input up in a MyThes thesaurus, and prints a line for each meaning.
#include <cstdio>
#include <iostream>
#include <string>

#include <mythes.hxx>

int main(int, char** files) {
    MyThes thesaurus(files[1], files[2]);
    for (std::string word; std::getline(std::cin, word);) {
        mentry* meanings;
        int count = thesaurus.Lookup(word.c_str(), word.size(), &meanings);
        for (int m = 0; m < count; m++) {
            std::cout << word;
            for (int s = 0; s < meanings[m].count; s++) std::cout << '\t' << meanings[m].psyns[s];
            std::cout << '\n';
        }
        if (count) thesaurus.CleanUpAfterLookup(&meanings, count);
    }
}
