package io.bactrian.catalog.vendors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.internal.connection.LoginFailures;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.lang.reflect.Proxy;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the dialects send and refuse, as the vendors' manuals ask. No server of theirs runs here. */
class VendorRulesTest {
    private static final Catalog CATALOG = Catalog.load();
    private final List<String> calls = new ArrayList<>();

    private static Dialect dialect(String id) {
        return CATALOG.dialects().stream()
                .filter(dialect -> dialect.entry().id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private static TableColumn column(String name, Kind kind, int size, int scale, String declaration) {
        return new TableColumn(
                name, new ColumnType(kind, size, scale, "", declaration), TableColumn.Access.WRITABLE, true);
    }

    /** A connection or a statement that notes its calls. */
    private <T> T recording(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
                    calls.add(method.getName() + (given == null ? "" : Arrays.toString(given)));
                    Class<?> result = method.getReturnType();
                    return result.isInterface()
                            ? recording(PreparedStatement.class)
                            : result == int.class ? (Object) 1 : result == boolean.class ? (Object) false : null;
                }));
    }

    @Test
    void aDatetimeTakesItsOwnTicksAndNoOthers() {
        TableColumn at = column("at", Kind.TIMESTAMP, -1, 3, "datetime");
        LocalDateTime noon = LocalDateTime.of(2025, 1, 1, 12, 0);
        for (int millis = 120; millis < 130; millis++) {
            LocalDateTime time = noon.withNano(millis * 1_000_000);
            for (String product : List.of("sqlserver", "ase")) {
                Codec codec = dialect(product).codec();
                if (List.of(120, 123, product.equals("ase") ? 126 : 127).contains(millis)) {
                    assertThat(codec.fit(time, at)).isEqualTo(time);
                } else {
                    assertThatThrownBy(() -> codec.fit(time, at)).hasMessageContaining("round");
                }
            }
        }
        assertThat(dialect("sqlserver").codec().marker(at)).endsWith("as datetime)");
    }

    @Test
    void sqlServerGetsTextAsUnicodeAndComparesItInTheColumnsType() throws SQLException {
        Codec codec = dialect("sqlserver").codec();
        TableColumn code = column("code", Kind.TEXT, 9, 0, "varchar cp1252 collate SQL_Latin1_General_CP1_CI_AS");
        assertThat(codec.marker(code)).isEqualTo("cast(? collate SQL_Latin1_General_CP1_CI_AS as varchar(9))");
        assertThatThrownBy(() -> codec.fit("ж", code)).hasMessageContaining("code page 1252");
        codec.bind(recording(PreparedStatement.class), 1, "ж", column("name", Kind.TEXT, 9, 0, "nvarchar"));
        assertThat(calls).containsExactly("setNString[1, ж]");
    }

    @Test
    void aDatabaseThatIsNotOpenYetIsWaitedForAndADistrustedCertificateIsNot() {
        assertThat(LoginFailures.failure("dw", new SQLException("Cannot open database", "S0001", 4060)))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining("check the database's name");
        assertThat(LoginFailures.failure("dw", new SQLException("TLS", "08S01", new CertificateException("PKIX"))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("trustServerCertificate");
    }

    @Test
    void oracleGetsLobsAndXmlLast() throws SQLException {
        TableColumn id = column("ID", Kind.BIGINT, -1, 0, "number");
        List<TableColumn> set = List.of(
                column("BODY", Kind.TEXT, -1, 0, "clob"),
                column("FORM", Kind.OTHER, -1, 0, "xmltype"),
                column("NOTE", Kind.TEXT, 4000, 0, "varchar2"));
        Table table = new Table("S", "T", set, List.of(), List.of(), false, false);
        Dialect oracle = dialect("oracle");
        oracle.rows(Link.asFound(recording(Connection.class), oracle))
                .write(new RowBatch(
                        table,
                        Operation.UPDATE,
                        set,
                        List.of(),
                        List.of(id),
                        RowBatch.Match.KEY,
                        false,
                        Collections.singletonList(new Object[] {"body", "<a/>", "note", 7L})));
        assertThat(calls.get(0)).contains("set \"NOTE\" = ?, \"BODY\" = ?, \"FORM\" = xmlparse(");
        assertThat(calls)
                .containsSequence("setString[1, note]", "setString[2, body]")
                .contains("setLong[4, 7]");
        assertThat(calls.get(3)).startsWith("setClob[3");
    }

    @Test
    void snowflakeAnswersInJsonAndGetsEachZonedTypeAsItself() throws SQLException {
        Dialect snowflake = dialect("snowflake");
        Link.tuned(recording(Connection.class), snowflake);
        assertThat(calls).anyMatch(call -> call.contains("jdbc_query_result_format = 'JSON'"));
        assertThat(snowflake.codec().marker(column("at", Kind.INSTANT, -1, 9, "timestamp_ltz")))
                .endsWith("as timestamp_ltz(9))");
        assertThat(snowflake.codec().marker(column("at", Kind.INSTANT, -1, 9, "timestamp_tz")))
                .startsWith("to_timestamp_tz(");
    }

    @Test
    void hanaGetsATimestampInTheFormatThatItIsTold() throws SQLException {
        Codec codec = dialect("hana").codec();
        TableColumn at = column("AT", Kind.TIMESTAMP, -1, 7, "timestamp");
        codec.bind(recording(PreparedStatement.class), 1, LocalDateTime.of(2025, 1, 2, 3, 4), at);
        assertThat(codec.marker(at)).contains("'YYYY-MM-DD HH24:MI:SS.FF7'");
        assertThat(calls).containsExactly("setObject[1, 2025-01-02 03:04:00.0000000]");
        assertThatThrownBy(() -> codec.fit(Double.MIN_VALUE, column("D", Kind.DOUBLE, -1, -1, "double")))
                .isInstanceOf(RefusalException.class);
    }

    @Test
    void db2WouldCutBlanksAndPadBitData() {
        Codec codec = dialect("db2").codec();
        TableColumn text = column("V", Kind.TEXT, 2, -1, "varchar");
        assertThat(codec.fit("e ", text)).isEqualTo("e ");
        assertThatThrownBy(() -> codec.fit("é ", text)).hasMessageContaining("longer than 2 bytes");
        assertThatThrownBy(() -> codec.fit(new byte[1], column("B", Kind.BINARY, 2, -1, "char () for bit data")))
                .hasMessageContaining("pad");
    }

    /** PostgreSQL stands in, with a function of YugabyteDB's name. */
    @Test
    void yugabyteDbHoldsNoStateUnderSnapshotIsolation() {
        try (Database database = Server.postgres().newDatabase()) {
            String function = "create or replace function yb_get_effective_transaction_isolation_level() returns text"
                    + " language sql as $$select '%s'$$";
            Target target = SessionFactory.of("dw", database.dataSource(), CATALOG, "yugabytedb");
            database.execute(function.formatted("repeatable read"));
            try (Session session = target.open()) {
                assertThatThrownBy(() -> session.state("shop").install())
                        .isInstanceOf(ConfigurationException.class)
                        .hasMessageContaining("yb_enable_read_committed_isolation");
            }
            database.execute(function.formatted("read committed"));
            try (Session session = target.open()) {
                session.state("shop").install();
            }
            assertThat(database.rows("select version from bactrian_format")).hasSize(1);
        }
    }
}
