package io.bactrian.camel.internal.stock;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a stock consumer's events count as written. */
class StockProgressTest {
    private static final Shape SHAPE = new Shape("", "t", List.of(), List.of());

    private static Event event(String fields) {
        Map<String, Object> source = new HashMap<>();
        for (String field : fields.split(" ", -1)) {
            String[] parts = field.split("=", 2);
            source.put(parts[0], parts[0].equals("ts_ms") ? (Object) Long.valueOf(parts[1]) : parts[1]);
        }
        return new Event("c", source, null, Map.of(), null, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=6 sequence=[40,95] lsn=95 ts_ms=4   | -1
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=7 sequence=[null,80] lsn=80 ts_ms=5 | -1
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=7 sequence=[null,91] lsn=91 ts_ms=5 | 1
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | 0
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=5 sequence=[99,60] lsn=60 ts_ms=5   | 1
            postgresql | txId=7 sequence=[null,90] lsn=90 ts_ms=5 | txId=8 sequence=[null,60] lsn=60 ts_ms=5 | 1
            postgresql | txId=7 sequence=[50,90] lsn=90 ts_ms=5   | txId=2 sequence=[10,20] lsn=20 ts_ms=6   | 1
            mysql      | file=db2.000010 pos=4 row=1 ts_ms=5      | file=db2.000009 pos=900 row=3 ts_ms=5    | -1
            mysql      | file=db2.000010 pos=4 row=1 ts_ms=5      | file=db2.000010 pos=4 row=0 ts_ms=5      | 0
            mysql      | file=db2.000010 pos=4 row=1 ts_ms=5      | file=other.000001 pos=4 row=0 ts_ms=9    | 1
            sqlserver  | commit_lsn=0a:10 change_lsn=0a:0f        | commit_lsn=0a:10 change_lsn=0a:09        | -1
            oracle     | commit_scn=100                           | commit_scn=99                            | -1
            oracle     | commit_scn=100                           | scn=99                                   | 1
            other      | lsn=9                                    | lsn=1                                    | 1
            """)
    void onlyAnEventThatCertainlyCameEarlierIsAReplay(String connector, String written, String next, int order) {
        Change change = Change.insert(Row.of(SHAPE), new Transaction("", "", 0, false));
        StockProgress progress = StockProgress.read("").after(event("connector=" + connector + " " + written), change);
        assertThat(StockProgress.read(progress.text())).isEqualTo(progress);
        assertThat(progress.compare(event("connector=" + connector + " " + next)))
                .isEqualTo(order);
    }
}
