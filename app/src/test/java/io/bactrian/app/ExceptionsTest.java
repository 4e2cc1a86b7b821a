package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.testkit.Product;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExceptionsTest {
    private static final String TABLE = "create table t(id int primary key, v varchar(20) unique)";
    private static final String ROWS = "select id, v from t order by id";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void anUndoRestoresEveryValueOnceAndOnlyWhileTheRowIsUnchanged(Product product) throws Exception {
        try (Shop shop = new Shop(folder, product);
                Host host = new Host()) {
            boolean postgres = product == Product.POSTGRESQL;
            String columns =
                    "create table t(id bigint primary key, v char(8), n numeric(30, 10), f float4, ok boolean, d date, ts %s, j json, b %s%s)";
            shop.source.execute(columns.formatted("timestamp", "bytea", ""));
            shop.target.execute(
                    postgres
                            ? columns.formatted("timestamp", "bytea", ", seen text")
                            : columns.formatted("datetime(6)", "blob", ", seen text"));
            for (long id : List.of(9_007_199_254_740_993L, 2L)) {
                shop.target.execute(
                        "insert into t values (" + id
                                + ", 'local', 12345678901234567890.0123456789, 0.1, true, '1999-12-31', '2025-03-30 02:30:00.123456', '{\"a\": 1}', 'bytes', 'never')");
            }
            String values = "select id, v, n, f, ok, d, concat(ts), j, " + (postgres ? "b::text" : "hex(b)")
                    + ", seen from t where id > 2";
            List<String> before = shop.target.rows(values);
            Rest rest = host.start(shop, "recordOverwrites: true", "onInsert.seen: inserted", "onUpdate.seen: updated");
            shop.source.execute(
                    "insert into t values (2, 'b'), (9007199254740993, 'new')",
                    "update t set v = 'later' where id = 2");
            shop.expect("select trim(v) from t order by id", "later", "new");
            JsonNode records = rest.get("exceptions");

            JsonNode undone = rest.post("exceptions/" + records.at("/0/id") + "/undo");

            assertThat(undone.path("resolution").asText()).isEqualTo("UNDONE");
            assertThat(undone.at("/columns/0/incoming").asText()).isEqualTo("9007199254740993");
            assertThat(undone.path("columns").findValuesAsText("differs")).startsWith("false", "true");
            assertThat(shop.target.rows(values)).isEqualTo(before);
            assertThat(rest.refused(409, "POST", "exceptions/" + records.at("/0/id") + "/undo", ""))
                    .contains("closed");
            assertThat(rest.refused(409, "POST", "exceptions/" + records.at("/1/id") + "/undo", ""))
                    .contains("has changed since, in v");
            assertThat(rest.refused(409, "POST", "exceptions/" + records.at("/1/id") + "/apply", ""))
                    .contains("allows undo and dismiss");
            assertThat(rest.post("exceptions/" + records.at("/1/id") + "/dismiss")
                            .path("actions"))
                    .isEmpty();
            assertThat(rest.get("exceptions?resolution=undone&entity=public.t")).hasSize(1);
            assertThat(rest.get("exceptions?limit=1&before=" + records.at("/0/id"))
                            .at("/0/id"))
                    .isEqualTo(records.at("/1/id"));
        }
    }

    @Test
    void aSkippedRowIsAppliedUnlessTheTargetStillRefusesIt() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE);
                Host host = new Host()) {
            shop.target.execute("insert into t values (1, 'local'), (9, 'taken')");
            shop.source.execute("insert into t values (1, 'a'), (2, 'taken')");
            Rest rest = host.start(shop, "insertConflictStrategy: SKIP");
            JsonNode records = rest.get("exceptions");
            String collision = "exceptions/" + records.at("/0/id") + "/apply";

            rest.post("exceptions/" + records.at("/1/id") + "/apply");
            assertThat(rest.refused(409, "POST", collision, "")).contains("t_v_key");
            shop.target.execute("delete from t where id = 9");
            rest.post(collision);

            assertThat(shop.target.rows(ROWS)).containsExactly("1|a", "2|taken");
            assertThat(rest.get("/api/notifications").findValuesAsText("title"))
                    .contains("Exception on public.t closed")
                    .noneMatch(title -> title.contains("waiting"));
        }
    }

    @Test
    void applyingAProtectedKeyTakesAllItsChangesAndEndsTheProtection() throws Exception {
        try (Shop shop = new Shop(folder).both(TABLE);
                Host host = new Host()) {
            shop.target.execute("insert into t values (1, 'mine'), (2, 'ours')");
            shop.source.execute("insert into t values (1, 'a'), (2, 'b')");
            Rest rest = host.start(shop, "insertConflictStrategy: SKIP", "protectSkipped: true");
            JsonNode inserts = rest.get("exceptions");
            shop.source.execute("update t set v = 'newer' where id = 1", "delete from t where id = 2");
            Shop.eventually().until(() -> rest.get("exceptions").size() == 4);

            inserts.forEach(record -> rest.post("exceptions/" + record.path("id") + "/apply"));

            assertThat(shop.target.rows(ROWS)).containsExactly("1|newer");
            assertThat(rest.get("exceptions").findValuesAsText("resolution")).containsOnly("APPLIED");
            shop.source.execute("update t set v = 'newest'");
            shop.expect(ROWS, "1|newest");
        }
    }
}
