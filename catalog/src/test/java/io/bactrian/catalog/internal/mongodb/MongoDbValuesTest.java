package io.bactrian.catalog.internal.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoDatabase;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.contract.Bench;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import io.bactrian.testkit.BsonSamples;
import io.bactrian.testkit.MongoServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** What a row becomes in MongoDB. */
class MongoDbValuesTest extends Bench {
    private MongoDatabase database;

    @Override
    protected Subject subject() {
        database = MongoServer.replicaSet().newDatabase();
        return new Subject("mongodb", null, database::drop, false, Set.of());
    }

    @Override
    protected Target target() {
        return MongoDbTest.target(MongoServer.replicaSet(), database, false);
    }

    private BsonDocument stored(Table table) {
        return database.getCollection(table.name(), BsonDocument.class).find().first();
    }

    private static Column column(String name, Kind kind, int scale) {
        return new Column(name, ColumnType.of(kind, ColumnType.UNLIMITED, scale));
    }

    @Test
    void eachKindHasItsOwnTypeAndIsReadBack() {
        Instant noon = Instant.parse("2025-10-26T00:30:00.120Z");
        Map<Column, Object> values = new LinkedHashMap<>();
        values.put(ID, 1L);
        values.put(column("int", Kind.INTEGER, 0), 7L);
        values.put(column("price", Kind.DECIMAL, 2), new BigDecimal("1.10"));
        values.put(column("nan", Kind.DECIMAL, 2), Double.NaN);
        values.put(column("real", Kind.REAL, 0), 0.1f);
        values.put(column("zero", Kind.DOUBLE, 0), -0.0);
        values.put(column("bytes", Kind.BINARY, 0), new byte[] {0, -1});
        values.put(column("uuid", Kind.UUID, 0), new UUID(1, 2));
        values.put(column("day", Kind.DATE, 0), LocalDate.of(1, 2, 3));
        values.put(column("never", Kind.DATE, 0), "infinity");
        values.put(column("millis", Kind.INSTANT, 3), noon);
        values.put(column("micros", Kind.INSTANT, 6), noon.plusNanos(1000));
        values.put(column("wall", Kind.TIMESTAMP, 0), LocalDateTime.of(2025, 3, 30, 2, 30));
        values.put(column("json", Kind.JSON, 0), "{\"b\":[1,0.5,null],\"a\":0.12345678901234567890123}");
        values.put(column("a.b", Kind.TEXT, 0), "$name\0");
        values.put(column("$c", Kind.BOOLEAN, 0), true);
        Table table = created(List.of("id"), values.keySet().toArray(Column[]::new));
        Object[] row = row(values.values().toArray());
        session.write(insert(table, row));
        session.commit();

        assertThat(stored(table).values())
                .extracting(value -> value.getBsonType().name())
                .containsExactly(
                        "INT64",
                        "INT64",
                        "INT32",
                        "DECIMAL128",
                        "DECIMAL128",
                        "DOUBLE",
                        "DOUBLE",
                        "BINARY",
                        "BINARY",
                        "DATE_TIME",
                        "STRING",
                        "DATE_TIME",
                        "STRING",
                        "DATE_TIME",
                        "DOCUMENT",
                        "STRING",
                        "BOOLEAN");
        assertThat(stored(table).getString("micros").getValue()).isEqualTo("2025-10-26T00:30:00.120001Z");
        assertThat(session.find(table, columns(table, "id"), List.<Object[]>of(row(1)), table.columns())
                        .get(0))
                .containsExactly(row);

        session.write(new RowBatch(
                table,
                Operation.UPDATE,
                columns(table, "a.b", "$c"),
                List.of(),
                columns(table, "id"),
                Match.KEY,
                false,
                List.<Object[]>of(row("$int", false, 1))));
        session.commit();
        assertThat(stored(table).getString("a.b").getValue()).isEqualTo("$int");
    }

    @Test
    void aValueThatWouldChangeIsRefusedByItsColumn() {
        Table table = created(List.of("id"), ID, column("price", Kind.DECIMAL, 0), column("json", Kind.JSON, 0), NAME);
        assertThat(refusal(insert(table, row(1, new BigDecimal("1".repeat(35)), null, null))))
                .hasMessageContaining("column price");
        assertThat(refusal(insert(table, row(1, null, "{\"a\":1,\"a\":2}", null))))
                .hasMessageContaining("column json");
        assertThat(refusal(insert(table, row(1, null, null, "x".repeat(17 << 20))))
                        .isDuplicate())
                .isFalse();
    }

    @Test
    void aDocumentOfAnotherMongoDbIsKeptByteForByteAndReplacedWhole() {
        Table table = created(List.of("_id"), BsonText.ID, BsonText.DOCUMENT);
        for (BsonValue id : BsonSamples.ids()) {
            BsonDocument document = new BsonDocument("_id", id);
            BsonSamples.everyType().forEach(document::putIfAbsent);
            session.write(insert(table, row(BsonText.id(id), BsonText.json(document))));
            session.commit();
            assertThat(BsonSamples.bytes(stored(table))).isEqualTo(BsonSamples.bytes(document));
            assertThat(find(table, BsonText.id(id))).containsExactly(BsonText.json(document));

            BsonDocument smaller =
                    new BsonDocument("_id", id).append("z", BsonNull.VALUE).append("a", BsonBoolean.TRUE);
            assertThat(session.write(update(table, false, row(BsonText.json(smaller), BsonText.id(id)))))
                    .isTrue();
            session.commit();
            assertThat(BsonSamples.bytes(stored(table))).isEqualTo(BsonSamples.bytes(smaller));
            assertThat(session.write(delete(table, Match.KEY, columns(table, "_id"), row(BsonText.id(id)))))
                    .isTrue();
        }
    }

    @Test
    void anIdOfAnotherNumericTypeIsTheSameKey() {
        Table table = people();
        database.getCollection(table.name())
                .insertMany(List.of(new Document("_id", 1.0).append("name", "a"), new Document("_id", 2)));
        assertThat(find(table, 1, 2, 3)).containsExactly("a", null, "none");
        assertThat(session.write(update(table, false, row("b", 1), row("c", 2))))
                .isTrue();
        session.commit();
        assertThat(find(table, 1, 2)).containsExactly("b", "c");
    }

    @Test
    void aViewIsRefused() {
        database.createView("view", people().name(), List.of());
        assertThatThrownBy(() -> session.describe("view"))
                .isInstanceOf(RefusalException.class)
                .hasMessageContaining("ordinary collection");
    }
}
