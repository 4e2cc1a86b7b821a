package io.bactrian.camel;

import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.spi.RefusalException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.model.dataformat.CsvDataFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them, and the other bodies that are rows. */
class FileRowsTest extends DirectTestSupport {
    private static final String TABLE = "bactrian:jdbc:warehouse?table=people&insertConflictStrategy=SKIP";
    private static final String STATEMENT = "bactrian:sql:insert into people (id, name, joined, balance)"
            + " values (:#id, :#name, cast(:#joined as date), :#balance)?insertConflictStrategy=SKIP";

    /** A row as a record. */
    public record Person(
            int id,
            @JsonProperty("name") String called,
            LocalDate joined,
            Set<String> tags,
            @JsonIgnore String password) {}

    /** A row as a bean. */
    public static final class Account {
        public long getId() {
            return 3;
        }

        public Optional<BigDecimal> getBalance() {
            return Optional.of(new BigDecimal("1.50"));
        }

        public int[][] getGrid() {
            return new int[][] {{1, 2}, {3, 4}};
        }
    }

    @BeforeEach
    void people() {
        on(POSTGRESQL);
        database.execute(
                "drop table if exists people",
                "create table people (id serial primary key, name varchar(9), joined date, balance numeric(9,2), tags text[], grid int[])",
                "insert into people (id, name) values (1, 'local')");
    }

    private void csvTo(String uri) {
        CsvDataFormat csv = new CsvDataFormat();
        csv.setUseOrderedMaps("true");
        route(route -> route.unmarshal(csv).to(uri));
    }

    private void expectPeople(String... rows) {
        assertThat(database.rows(
                        "select id, name, joined, balance from people where id <> 1 or name <> 'local' order by id"))
                .containsExactly(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {TABLE, STATEMENT})
    void aSpreadsheetsFileGivesTheRowsOfACleanOne(String uri) {
        csvTo(uri);
        assertThat(
                        counts(
                                send(
                                        "\uFEFF\"ID\", Name ,Joined,Balance\r\n1,Zoë,2024-03-14,1.50\r\n 2 ,Åke,,\r\n,,,\r\n3,,2024-03-14, 7 \r\n")))
                .containsExactly(2, 0, 1);
        assertThat(failure("id;name;joined;balance\n4;a;;\n")).hasMessageContainingAll("\";\"", "delimiter");
        csvTo(uri + "&dateFormat=M/d/yyyy");
        send("id,name,joined,balance\n4,a,3/4/2024,\n5,b,2024-04-03,\n");
        assertThat(failure("id,name,joined,balance\n6,a,3/4/2024,\n7,a,2/30/2024,\n"))
                .hasMessageContainingAll("row 2", "\"2/30/2024\"", "dateFormat=M/d/yyyy", "11/23/2024");
        expectPeople("2|Åke|NULL|NULL", "3||2024-03-14|7.00", "4|a|2024-03-04|NULL", "5|b|2024-04-03|NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            joined  | 3/4/2024      | "3/4/2024". Expected a date such as 2024-11-23. For another form, set dateFormat
            joined  | 2024-02-30    | "2024-02-30". Expected a date
            joined  | today         | "today". Expected a date
            balance | "1,50"        | "1,50". Expected a number such as 1234.5, with a point
            balance | 1.234         | "1.234". Expected a number such as 1234.5, with a point, at most 2 decimal(s)
            name    | much too long | longer than 9
            """)
    void aRefusalShowsTheRowTheValueAndTheForm(String column, String cell, String words) {
        csvTo(TABLE);
        assertThat(failure("id," + column + "\n2,\n,\n3," + cell + "\n"))
                .isInstanceOf(RefusalException.class)
                .hasMessageContainingAll("row 3", "column " + column, words);
        expectPeople();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAIL", "IGNORE"})
    void neitherTheKeyNorEveryFieldIsEverDropped(String evolution) {
        csvTo(TABLE + "&schemaEvolution=" + evolution);
        Map.of(
                        "id\tname\n1\ta\n", "delimiter seems to be a tab",
                        "7,Ann\n8,Bo\n", "none of the fields (7, Ann) is a column",
                        "Person No,name\n1,a\n", "rename.Person No=id",
                        "id,ID \n2,3\n", "two fields are named ID")
                .forEach((file, words) ->
                        assertThat(failure(file)).hasMessageContaining(words).hasMessageNotContaining("IGNORE"));
        expectPeople();
    }

    @Test
    void optionsRenameAndFilterTheFields() {
        route(route -> route.process(DuplicateKeyProcessor.into(warehouse)
                .table("people")
                .option("rename.Person No", "id")
                .option("where", "${body[land]} == 'NO'")
                .option("schemaEvolution", "IGNORE")
                .build()));
        assertThat(counts(send(List.of(
                        row("Person No", "1", "name", "new", "land", "NO"),
                        row("Person No", "2", "name", "out", "land", "SE")))))
                .containsExactly(0, 1, 0);
        expectPeople("1|new|NULL|NULL");
    }

    @Test
    void recordsBeansAndJsonTreesAreRows() throws Exception {
        route(route -> route.process(
                DuplicateKeyProcessor.into(warehouse).table("people").build()));
        send(List.of(new Person(2, "Bo", LocalDate.of(2024, 3, 4), Set.of("a \"b\""), "hush"), new Account()));
        send(new ObjectMapper().readTree("[{\"id\":4,\"balance\":0.1,\"tags\":[\"x\",null,\"NULL\"]}]"));
        send(new ObjectMapper().readTree("{\"id\":5,\"name\":null,\"tags\":[]}"));
        expectPeople("2|Bo|2024-03-04|NULL", "3|NULL|NULL|1.50", "4|NULL|NULL|0.10", "5|NULL|NULL|NULL");
        assertThat(database.rows("select to_json(tags), to_json(grid) from people where id > 1 order by id"))
                .containsExactly(
                        "[\"a \\\"b\\\"\"]|NULL", "NULL|[[1,2],[3,4]]", "[\"x\",null,\"NULL\"]|NULL", "[]|NULL");
    }
}
