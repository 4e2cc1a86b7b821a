package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the first release has stored stays readable. */
class BinlogStateTest {
    @Test
    void aHistoryWithoutTheNewerPropertiesIsRead() throws IOException {
        String stored = """
                {"parent":"","tables":[{"schema":"db","name":"t","charset":"latin1","columns":[{"name":"id","type":"int",
                "unsigned":true,"length":10,"scale":0,"charset":"","labels":[]}],"key":["id"]}],"dropped":[]}""";
        SchemaHistory history = SchemaHistory.unstored();
        String id = history.add(new ObjectMapper().readValue(stored, SchemaHistory.Version.class));
        MySqlTable table = requireNonNull(history.tablesAt(id).get("db.t"));
        assertThat(table.columns())
                .containsExactly(new MySqlColumn("id", "int", true, 10, 0, "", List.of(), false, false, false));
        assertThat(table.uniques()).isEqualTo(Map.of("PRIMARY", List.of("id")));
        assertThat(table.gone()).isFalse();
    }

    @Test
    void aPositionIsReadWithAndWithoutItsFilesTime() {
        String old = "binlog.000002:157 server=1 schema=ab gtids=0-1-5";
        assertThat(BinlogPosition.parse(old)).hasToString(old);
        assertThat(BinlogPosition.parse(
                                BinlogPosition.parse(old).createdAt(7000).toString())
                        .created())
                .isEqualTo(7000);
    }
}
