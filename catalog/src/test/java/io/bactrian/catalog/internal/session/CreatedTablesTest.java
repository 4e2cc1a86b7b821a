package io.bactrian.catalog.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.TargetProvider;
import io.bactrian.catalog.internal.connection.JdbcTables;
import io.bactrian.catalog.internal.state.StateLayout;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.TableColumn;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the dialects without a server here would create. The statements are model-labelled, and were not run. */
class CreatedTablesTest {
    private static final List<Column> COLUMNS = List.of(
            new Column("code", ColumnType.of(Kind.TEXT)),
            new Column("Price", ColumnType.of(Kind.DECIMAL, 35, 2)),
            new Column("at", ColumnType.of(Kind.INSTANT, ColumnType.UNLIMITED, 6)));

    private static Dialect dialect(String id) {
        return (Dialect) ServiceLoader.load(TargetProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.entry().id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqlserver | create table [t] ([code] nvarchar(450) collate Latin1_General_100_BIN2 not null, [Price] decimal(35, 2) null, [at] datetimeoffset(7) null, primary key ([code]))
            oracle    | create table "T" ("CODE" varchar2(1000 char) not null, "Price" number(35, 2), "AT" timestamp(9), primary key ("CODE"))
            db2       | create table "T" ("CODE" varchar(1000) not null, "Price" varchar(152), "AT" timestamp, primary key ("CODE"))
            ibm-i     | create table "T" ("CODE" varchar(2000) ccsid 1208 not null, "Price" varchar(152) ccsid 1208, "AT" timestamp, primary key ("CODE"))
            informix  | create table "t" ("code" lvarchar(380) not null, "Price" lvarchar(152), "at" lvarchar(256), primary key ("code")) lock mode row
            hana      | create column table "T" ("CODE" nvarchar(4000) not null, "Price" decimal(35, 2), "AT" timestamp, primary key ("CODE"))
            ase       | create table "t" ("code" univarchar(294) not null, "Price" decimal(35, 2) null, "at" bigdatetime null, primary key ("code")) lock datarows
            snowflake | create hybrid table "T" ("CODE" varchar not null, "Price" number(35, 2), "AT" timestamp_ltz(9), primary key ("CODE"))
            vertica   | create table "t" ("code" varchar(8000) not null, "Price" numeric(35, 2), "at" timestamptz, primary key ("code") enabled)
            redshift  | create table "t" ("code" varchar(65535) not null, "Price" numeric(35, 2), "at" timestamptz, primary key ("code"))
            """)
    void aKeyFitsItsIndexAndWhatNoTypeHoldsIsText(String id, String statement) {
        Dialect dialect = dialect(id);
        assertThat(JdbcTables.createStatement(dialect.syntax(), dialect.types(), "t", COLUMNS, List.of("code")))
                .isEqualTo(statement);
    }

    @Test
    void singleStoreGetsAFractionThatItHasInPlaceOfMySqls() {
        Column at = new Column("at", new ColumnType(Kind.TIMESTAMP, ColumnType.UNLIMITED, 3, "mysql", "datetime(3)"));
        assertThat(dialect("singlestore").types().declare(List.of(at), List.of()))
                .containsExactly("datetime(6)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ase", "db2", "ibm-i", "informix", "oracle", "sqlserver"})
    void theShortTextsThatTheStateComparesAreNoLargeObjects(String id) {
        for (StateLayout layout : StateLayout.values()) {
            List<String> declarations = dialect(id).types().declare(layout.columns(), layout.key());
            for (int i = 0; i < declarations.size(); i++) {
                Column column = layout.columns().get(i);
                if (column.type().kind() == Kind.TEXT && column.type().size() > 0) {
                    assertThat(declarations.get(i)).as(column.name()).containsPattern("varchar2?\\(\\d");
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            oracle    | TEXT      | varchar2          | 9  | ''
            ase       | TEXT      | varchar           | 9  | 'a '
            ase       | TIMESTAMP | smalldatetime     | -1 | 2020-01-01 00:00:01
            sqlserver | TEXT      | varchar cp1252 collate Latin1_General_BIN2  | 9  | Ω
            sqlserver | TEXT      | varchar cp932 collate Japanese_BIN2  | 1  | 日
            sqlserver | TEXT      | nvarchar          | 1  | 🐫
            sqlserver | BINARY    | binary            | 2  | a
            informix  | TEXT      | lvarchar          | 1  | é
            informix  | BIGINT    | bigint            | -1 | -9223372036854775808
            oracle    | DOUBLE    | float             | -1 | 1e126
            sqlserver | TEXT      | varchar cp874 collate Thai_BIN2  | 9  | ¢
            informix  | INTEGER   | serial            | -1 | 0
            informix  | TIMESTAMP | datetime year to minute | -1 | 2020-01-01 00:00:01
            vertica   | BIGINT    | integer           | -1 | -9223372036854775808
            redshift  | TEXT      | varchar           | 1  | é
            db2       | DOUBLE    | double            | -1 | NaN
            hana      | DATE      | date              | -1 | +10000-01-01
            """)
    void aValueThatTheProductWouldChangeIsRefused(String id, Kind kind, String declaration, int size, String value) {
        TableColumn column = new TableColumn(
                "subject", new ColumnType(kind, size, 0, "", declaration), TableColumn.Access.WRITABLE, true);
        assertThatThrownBy(() -> dialect(id).codec().fit(value, column))
                .isInstanceOf(RefusalException.class)
                .hasMessageContaining("column subject");
    }
}
