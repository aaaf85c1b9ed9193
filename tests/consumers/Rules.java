import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene reads from a synonym file. */
public class Rules {
    public static void main(String[] arguments) throws Exception {
        var out = new PrintStream(System.out, true, "UTF-8");
        var parser = new SolrSynonymParser(true, true, new WhitespaceAnalyzer()) {
            @Override
            public void add(CharsRef term, CharsRef synonym, boolean keepOriginal) {
                super.add(term, synonym, keepOriginal);
                out.print((term + "\t" + synonym + "\n").replace('\0', ' '));
            }
        };
        parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
        parser.build();
    }
}
