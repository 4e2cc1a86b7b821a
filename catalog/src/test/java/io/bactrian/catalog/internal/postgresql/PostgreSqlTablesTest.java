package io.bactrian.catalog.internal.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.contract.Bench;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.internal.SharedFence;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of table that only PostgreSQL has. */
class PostgreSqlTablesTest extends Bench {
    @Override
    protected Subject subject() {
        return PostgreSqlTest.newSubject();
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -700, Long.MAX_VALUE - 2999})
    void keysAreFoundWhetherTheyLieCloseTogetherOrApart(long first) {
        sql(
                "drop table if exists dense",
                "create table dense (id bigint primary key, name text)",
                "insert into dense select '" + first
                        + "'::bigint + g, g from generate_series(0, 2999) g where g % 3 <> 1");
        Table table = describe("dense");
        Random dice = new Random(first);
        List<Long> offsets = LongStream.range(0, 3000)
                .filter(i -> i < 500 || i >= 2600 || dice.nextInt(i < 1500 ? 2 : 20) == 0)
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        offsets.addAll(List.of(0L, 300L, 2999L));
        Collections.shuffle(offsets, dice);
        List<Object[]> keys = new ArrayList<>(
                offsets.stream().map(i -> new Object[] {first + i}).toList());
        keys.add(new Object[] {first < -700 ? Long.MAX_VALUE : Long.MIN_VALUE});

        assertThat(session.find(table, columns(table, "id"), keys, columns(table, "name")))
                .extracting(found -> found == null ? "none" : found[0])
                .containsExactlyElementsOf(Stream.concat(
                                offsets.stream().map(i -> i % 3 == 1 ? "none" : i.toString()), Stream.of("none"))
                        .toList());
    }

    @Test
    void aPartitionsDuplicateNamesTheParentsIndex() {
        sql(
                "create table sale (id int primary key, name text) partition by range (id)",
                "create table sale_low partition of sale for values from (0) to (100) partition by hash (id)",
                "create table sale_low_0 partition of sale_low for values with (modulus 1, remainder 0)",
                "create table sale_high partition of sale default",
                "create table refund (id int primary key, sale int references sale)");
        Table table = describe("sale");
        assertThat(table.uniqueIndexes()).containsExactly(new UniqueIndex("sale_pkey", List.of("id"), true, false));
        assertThat(table.foreignKeys()).hasSize(1).isEqualTo(describe("refund").foreignKeys());
        RefusalException refusal = refusal(insert(table, row(1, "a"), row(1, "b")));
        assertThat(refusal.table()).contains("public.sale");
        assertThat(refusal.index()).contains("sale_pkey");

        session.write(insert(table, row(1, "a"), row(100, "b")));
        session.write(delete(table, Match.ONE, table.columns(), row(100, "b")));
        assertThat(find(table, 1, 100)).containsExactly("a", "none");
    }

    @Test
    void aTriggersDuplicateNamesItsOwnTable() {
        sql(
                "create table audit (id int primary key); create table watched (id int primary key)",
                "create function note() returns trigger language plpgsql as 'begin insert into audit values (1); return new; end'",
                "create trigger note after insert on watched for each row execute function note()");
        Table table = describe("watched");
        assertThat(table.triggers()).isTrue();
        RefusalException refusal = refusal(insert(table, row(1), row(2)));
        assertThat(refusal.table()).contains("public.audit");
        assertThat(refusal.index()).isEmpty();
        assertThat(Catalog.load().errors("postgresql").classify(refusal, "watched"))
                .isEqualTo(Verdict.REFUSAL);
    }

    @Test
    void describesIndexesThatAreNotPlainAndTextThatIsNotExact() {
        sql(
                "create extension citext",
                "create table odd (id int generated always as identity primary key, a citext, b text, c char(2), d int generated always as (id) stored, r int4range,"
                        + " exclude using gist (r with &&))",
                "create unique index by_expression on odd (lower(b)); create unique index by_predicate on odd (b) where id > 0",
                "create unique index covering on odd (c, b) include (a)");
        Table table = describe("ODD");
        assertThat(table.columns())
                .extracting(TableColumn::exact)
                .containsExactly(true, false, true, false, true, false);
        assertThat(columns(table, "id", "d"))
                .extracting(TableColumn::access)
                .containsExactly(Access.INSERT_ONLY, Access.GENERATED);
        assertThat(table.uniqueIndexes())
                .hasSize(5)
                .filteredOn(UniqueIndex::plain)
                .extracting(UniqueIndex::columns)
                .containsExactly(List.of("id"), List.of("c", "b"));
        assertThat(table.triggers()).isFalse();

        Function<Object[][], RowBatch> insert = rows -> new RowBatch(
                table,
                Operation.INSERT,
                columns(table, "id", "a", "r"),
                List.of(),
                List.of(),
                Match.KEY,
                false,
                List.of(rows));
        session.write(insert.apply(rows(1, i -> row(70, "Oak", "[1,3)"))));
        session.write(insert.apply(rows(2, i -> row(80 + i, null, null))));
        assertThat(session.find(table, columns(table, "a"), List.<Object[]>of(row("OAK")), columns(table, "id", "a")))
                .containsExactly(row(70, "Oak"));
        assertThat(session.write(delete(table, Match.ONE, columns(table, "a"), row("OAK"))))
                .isFalse();
        assertThat(refusal(insert.apply(rows(1, i -> row(71, null, "[2,4)")))).isDuplicate())
                .isFalse();
    }

    @Test
    void deferredChecksRunWhenAskedAndAtTheCommit() {
        Table table = table("id int primary key, name text unique deferrable");
        assertThat(table.deferrable()).isTrue();
        session.defer();
        session.write(insert(table, row(1, "a"), row(2, "a")));
        session.write(update(table, true, row("b", 2)));
        session.checkDeferred();
        session.write(insert(table, row(3, "a")));
        assertThatThrownBy(session::commit)
                .isInstanceOfSatisfying(
                        RefusalException.class, e -> assertThat(e.table()).contains(table.id()));
        session.rollback();
        assertThat(rows(table)).isEmpty();
    }

    @Test
    void aTableWithRulesOrRowSecurityIsNotCopiedInto() {
        sql(
                "create table ruled (id int); create table shadow (id int)",
                "create rule also as on insert to ruled do also insert into shadow values (new.id)",
                "create table secured (id int); alter table secured enable row level security",
                "create policy anyone on secured using (true); create role limited; grant all on secured, ruled to limited");
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(subject.dataSource());
            pool.setMaximumPoolSize(1);
            pool.setConnectionInitSql("set role limited");
            try (Session limited = JdbcTarget.of("warehouse", pool, null).open()) {
                limited.write(insert(describe("ruled"), rows(100, i -> row(i))));
                limited.write(insert(describe("secured"), rows(100, i -> row(i))));
                limited.commit();
            }
        }
        assertThat(rows("select (select count(*) from shadow), count(*) from secured"))
                .containsExactly("100|100");
    }

    @Test
    void blamingAColumnKeepsWhatWasWrittenBeforeTheSavepoint() {
        Table table = table("id int primary key, name jsonb");
        session.write(insert(table, row(1, "1")));
        session.savepoint();
        assertThatThrownBy(() -> session.write(insert(table, row(2, "{"))))
                .hasMessageContaining("column name")
                .hasMessageContaining("22P02");
        session.rollbackToSavepoint();
        session.commit();
        assertThat(rows(table)).containsExactly("1|1");
    }

    @Test
    void aLoadInABranchCanBePrepared() {
        Table table = people();
        session.twoPhase().begin("bulk");
        session.load(insert(table, row(1, "a")));
        session.twoPhase().prepare();
        session.twoPhase().finish("bulk", true);
        assertThat(rows(table)).containsExactly("1|a");
    }

    @Test
    void aColumnFromPostgreSqlKeepsItsDeclaration() {
        Table table = created(
                List.of(), new Column("tags", new ColumnType(Kind.OTHER, -1, -1, "postgresql", "numeric(4,1)[]")));
        assertThat(table.columns().get(0).type().declaration()).isEqualTo("numeric(4,1)[]");
    }

    @Test
    void aSessionCommitsDurablyAndLimitsIdleTransactions() {
        sql("do $$ begin execute format('alter database %I set synchronous_commit = off', current_database()); end $$");
        Table table = table(
                "id int, name text default current_setting('synchronous_commit') || current_setting('idle_in_transaction_session_timeout')");
        try (Session later = target.open()) {
            later.write(new RowBatch(
                    table,
                    Operation.INSERT,
                    List.of(),
                    List.of(),
                    List.of(),
                    Match.KEY,
                    false,
                    List.<Object[]>of(row())));
            later.commit();
        }
        assertThat(rows(table)).containsExactly("NULL|on1min");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF8", "LATIN1"})
    void exceptionsAreReadableAsJsonbInAnyEncoding(String encoding) {
        try (Database database = Server.postgres().newDatabase()) {
            Server.postgres()
                    .system()
                    .execute(
                            "drop database " + database.name(),
                            "create database " + database.name() + " template template0 locale 'C' encoding '"
                                    + encoding + "'");
            try (Session own =
                    JdbcTarget.of("warehouse", database.dataSource(), null).open()) {
                own.state("shop").install();
                own.state("shop")
                        .record(List.of(new ExceptionRecord(
                                1,
                                "public.t",
                                Instant.EPOCH,
                                ExceptionRecord.Kind.INSERT_EXISTS,
                                ExceptionRecord.Resolution.SKIPPED,
                                Map.of("id", 5L),
                                Map.of("name", "a\0", "camel", "🐫"),
                                null,
                                "",
                                "🐫",
                                "",
                                "")));
                own.commit();
            }
            assertThat(
                            database.rows(
                                    "select pipeline, entity, kind, resolution, row_key::jsonb -> 'id', incoming_row::jsonb ->> 'name', existing_row from bactrian_exceptions"))
                    .containsExactly("shop|public.t|insert_exists|SKIPPED|5|a\\u0000|NULL");
        }
    }

    @Test
    void severalFencesHoldAtOnceAndKeepATakeoverWaiting() throws Exception {
        StateStore store = session.state("fenced");
        store.install();
        store.acquire(null, "first");
        session.commit();
        try (Session lane = target.open();
                Session rival = target.open()) {
            assertThat(((SharedFence) store).fence(1)).isTrue();
            assertThat(((SharedFence) lane.state("fenced")).fence(1)).isTrue();
            session.commit();
            StateStore rivals = rival.state("fenced");
            CompletableFuture<Boolean> takeover = CompletableFuture.supplyAsync(
                    () -> rivals.acquire(rivals.pipeline().orElseThrow(), "second"), work -> new Thread(work).start());
            await().until(() -> rival.blocker().isPresent());
            assertThat(takeover).isNotDone();

            lane.commit();
            assertThat(takeover.get()).isTrue();
            rival.commit();
            assertThat(((SharedFence) store).fence(1)).isFalse();
        }
    }
}
