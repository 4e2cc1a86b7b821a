package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.apply.Count;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TRANSACTIONAL leaves a row's passing versions out only where PostgreSQL could neither show nor refuse them. */
class MergedUpdatesTest extends PipelineTestSupport {
    /** Each version of a row takes a new place in its page, and none is freed within a transaction. */
    private static final String VERSIONS = "select ctid from t";

    private void startWith(String atTarget) {
        databases("create table t(id int primary key, n int, v text)");
        target.execute(atTarget);
        start(FAIL);
    }

    /** One transaction with 101 versions of a row, of which the fiftieth has a value of its own. */
    private void pass(String value) {
        source.execute("do $$ begin insert into t values (1, 0, '1'); for i in 1..100 loop update t set n = i,"
                + " v = case when i = 50 then " + value + " else '1' end; end loop; end $$");
    }

    @Test
    void aPlainTableGetsTheLastVersionAndEveryChangeCounts() {
        startWith("create index on t(n)");
        pass("null");

        expectSame("select * from t");
        expect(VERSIONS, "(0,1)");
        eventually().untilAsserted(() -> assertThat(entity("t").counts()).containsEntry(Count.UPDATED, 100L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create publication p for table t",
                "select pg_create_logical_replication_slot(current_database(), 'pgoutput')",
                "alter table t add check (n >= 0)",
                "alter table t enable row level security",
                "create index on t((n + 1))",
                "alter table t add twice int generated always as (2 * n) stored",
                "create function f() returns trigger language plpgsql as 'begin return new; end';"
                        + " create trigger own after update on t for each row execute function f()"
            })
    void aWatchedTableGetsEveryVersion(String watcher) {
        startWith(watcher);
        pass("'2'");

        expectSame("select id, n, v from t");
        assertThat(target.rows(VERSIONS)).isEqualTo(List.of("(0,101)"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            alter table t alter v set not null                                        | null
            alter table t alter v type int using 0                                    | 'x'
            alter table t alter v type jsonb using null                               | '{'
            create type one as enum ('1'); alter table t alter v type one using null  | '2'
            create domain d as text check (value = '1'); alter table t alter v type d | '2'
            create index on t(v) | (select string_agg(md5(g::text), '') from generate_series(1, 200) g)
            """)
    void aPassingValueThatTheTargetRefusesStopsTheEntity(String atTarget, String value) {
        startWith(atTarget);
        pass(value);

        expectStop("t", "{id=1}");
        expect("select count(*) from t", "0");
    }
}
