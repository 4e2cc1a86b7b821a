package io.bactrian.camel.internal.exchange.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertsTest {
    private final Inserts inserts = new Inserts();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            insert into t values (?)                                        | t [] [PARAMETER]
            INSERT `a b`.`t` (`x``y`,[z]) VALUE(?::int, 'a,'')?');          | a b.t [x`y, z] [PARAMETER, LITERAL a,')?]
            insert /* ? */ into "T"(a,b) values (-1.5, null) returning a    | T [a, b] [LITERAL -1.5, LITERAL]
            insert into t values (now(), default, s.nextval, nextval('s'))  | t [] [GENERATED, GENERATED, GENERATED, GENERATED]
            insert into t values (f(?, 1), upper('a'), array[?, ?], ?+1)    | t [] [COMPUTED, COMPUTED, COMPUTED, COMPUTED]
            insert into t values (cast(? as decimal(5, 2)), date '2020-01-01') | t [] [PARAMETER, LITERAL 2020-01-01]
            insert into t as c (a) values (upper(?))                        | t [a] [COMPUTED]
            insert into t values ('on conflict')                            | t [] [LITERAL on conflict]
            """)
    void saysWhereEachValueComesFrom(String sql, String read) {
        Insert insert = inserts.read(sql).get(0);
        assertThat(insert.table() + " " + insert.columns() + " "
                        + insert.values().stream()
                                .map(value -> value.source() + (value.literal() == null ? "" : " " + value.literal()))
                                .toList())
                .isEqualTo(read);
    }

    @Test
    void eachRowBecomesAStatementOfItsOwn() {
        assertThat(inserts.read("insert into t values (?, ?), (1, ?) returning a"))
                .extracting(insert -> insert.offset() + " " + insert.sql())
                .containsExactly(
                        "0 insert into t values (?, ?) returning a", "2 insert into t values (1, ?) returning a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into t select ?",
                "insert into t values (?",
                "insert into t values ('open",
                "insert into t values (1),",
                "insert into t values (1); insert into u values (2)",
                "insert into t values ('a\\', 1)",
                "call add_customer(?)",
                ""
            })
    void anotherFormIsNotGuessedAt(String sql) {
        assertThat(inserts.read(sql)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | insert into t (a, b) select ?, cast(? as int) where not exists (select 1 from t where a = ?)
            true  | insert into db.s.t (a) output inserted.a values (?)
            true  | insert into t set a = ?, b = ?
            true  | {call add_customer(?, ?)}
            false | insert into t (a, b) select ?, upper(?)
            false | insert into t (a, b) select ?, u.name from u
            false | insert into t select upper(n) from (values (?)) v (n)
            false | insert into t set a = ?, b = upper(?)
            """)
    void tellsWhetherAnotherFormComputesValues(boolean plain, String sql) {
        assertThat(Inserts.passesParameters(sql)).isEqualTo(plain);
    }
}
