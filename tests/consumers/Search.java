import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Indexes a file's lines, and prints each query with each line that it finds through synonyms. */
public class Search {
    public static void main(String[] arguments) throws Exception {
        Path synonyms = Path.of(arguments[0]), texts = Path.of(arguments[1]);
        var directory = new ByteBuffersDirectory();
        var plain = CustomAnalyzer.builder().withTokenizer("standard").addTokenFilter("lowercase");
        try (var writer = new IndexWriter(directory, new IndexWriterConfig(plain.build()))) {
            for (var line : Files.readAllLines(texts)) {
                var document = new Document();
                document.add(new TextField("text", line, Field.Store.YES));
                writer.addDocument(document);
            }
        }
        var queries = new QueryBuilder(CustomAnalyzer.builder(synonyms.getParent())
            .withTokenizer("standard")
            .addTokenFilter("lowercase")
            .addTokenFilter("synonymGraph", "synonyms", synonyms.getFileName().toString(),
                "ignoreCase", "true",
                "tokenizerFactory", "org.apache.lucene.analysis.standard.StandardTokenizerFactory")
            .build());
        queries.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        var searcher = new IndexSearcher(DirectoryReader.open(directory));
        var out = new PrintStream(System.out, true, "UTF-8");
        for (int at = 2; at < arguments.length; at++) {
            var query = queries.createBooleanQuery("text", arguments[at], BooleanClause.Occur.MUST);
            for (var hit : searcher.search(query, 100_000).scoreDocs) {
                out.print(arguments[at] + "\t" + searcher.doc(hit.doc).get("text") + "\n");
            }
        }
    }
}
