package io.bactrian.catalog.internal.oracle;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Oracle Database 12.2 and later. */
public final class Oracle extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .code(1, DUPLICATE_KEY)
            .codes(OUTAGE, 54, 60, 2049, 8177, 30006) // busy, deadlock, lock timeouts, not serializable
            .codes(OUTAGE, 257, 1536, 1653, 1654, 1688, 1691, 4031, 30036) // out of space or memory
            .codes(
                    OUTAGE, 28, 1012, 1033, 1034, 1089, 1092, 3113, 3114, 3135, 17002, 17008,
                    17410) // killed, shutdown, lost
            .codes(OUTAGE, 1013, 1591, 16000) // cancelled, locked by a branch in doubt, read-only
            .namesIndex("unique constraint \\((?:[^.)]+\\.)?([^)]+)\\)")
            .namesTrigger("ORA-04088")
            .build();

    /** A constraint may use an index that is not unique. Rows collide on several columns also if some are NULL. */
    private static final String INDEXES = """
            with t as (select ? owner, ? name from dual),
            parts as (
                select c.constraint_name name, k.column_name, k.position, c.constraint_type kind, c.deferrable
                from t join all_constraints c on c.owner = t.owner and c.table_name = t.name
                join all_cons_columns k on k.owner = c.owner and k.constraint_name = c.constraint_name
                where c.constraint_type in ('P', 'U') and c.status = 'ENABLED'
              union all
                select i.index_name, k.column_name, k.column_position, 'X', 'NOT DEFERRABLE'
                from t join all_indexes i on i.table_owner = t.owner and i.table_name = t.name
                join all_ind_columns k on k.index_owner = i.owner and k.index_name = i.index_name
                where i.uniqueness = 'UNIQUE' and not exists (
                    select 1 from all_constraints c
                    where c.owner = t.owner and c.table_name = t.name and c.index_name = i.index_name and c.status = 'ENABLED'))
            select p.name, c.column_name,
                   case when p.kind = 'P' or c.nullable = 'N' or count(*) over (partition by p.name) = 1 then 1 else 0 end,
                   case p.deferrable when 'DEFERRABLE' then 1 else 0 end
            from parts p cross join t
            left join all_tab_columns c on c.owner = t.owner and c.table_name = t.name and c.column_name = p.column_name
            order by p.kind, p.name, p.position
            """;

    // The driver's own type codes, from oracle.jdbc.OracleTypes.
    private static final int BINARY_FLOAT = 100;
    private static final int BINARY_DOUBLE = 101;
    private static final int FIXED_CHAR = 999;

    private static final List<String> XML = List.of("xmltype", "sys.xmltype");

    private static final String FORMAT = "'YYYY-MM-DD HH24:MI:SS.FF9'";

    public Oracle() {
        super(
                CatalogEntry.sql(
                        "oracle", "Oracle", "Refuses a duplicate with ORA-00001.", CatalogEntry.Evidence.DOCUMENTATION),
                ERRORS,
                Syntax.standard()
                        .maxBinds(32_767)
                        .savepoints(Syntax.Savepoints.REPLACED)
                        .addColumn("alter table %s add (%s)")
                        .oneRow(
                                "update %s set %s where %s and rownum = 1",
                                "delete from %1$s where %3$s and rownum = 1")
                        .deferring(
                                "set constraints all deferred",
                                "begin execute immediate 'set constraints all immediate'; execute immediate 'set constraints all deferred'; end;"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "number(1)")
                        .numbers("number(5)", "number(10)", "number(19)", "binary_float", "binary_double")
                        .decimal("number(%d, %d)", 38, 127, "")
                        .text("varchar2(%d char)", 1000, 1, "clob")
                        .binary("raw(%d)", 2000, "blob")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIMESTAMP, "timestamp(9)", 9)
                        .time(Kind.INSTANT, "timestamp(9)", 9) // one with a zone cannot be in a key
                        .limits(6000, Integer.MAX_VALUE));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Oracle");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "ORA-00001: unique constraint (" + table.schema() + "." + index.name() + ") violated";
    }

    @Override
    public Codec codec() {
        String timestamp = "to_timestamp(?, " + FORMAT + ")";
        StandardCodec codec = new StandardCodec();
        // Through a CLOB, the driver needs no XML library, and a document may have any length.
        XML.forEach(xml -> codec.marking(xml, "xmlparse(document to_clob(?))")
                .selecting(xml, "xmlserialize(document %s as clob no indent)")
                .setting(xml, Oracle::setClob));
        return codec.asText(Kind.TIMESTAMP, timestamp, "to_char(cast(%s as timestamp(9)), " + FORMAT + ")")
                .asText(
                        Kind.INSTANT,
                        "from_tz(" + timestamp + ", '+00:00')",
                        "to_char(sys_extract_utc(%s), " + FORMAT + ")")
                .marking("date", "cast(" + timestamp + " as date)") // or the column is converted, and its index unused
                .setting("char", as(FIXED_CHAR)) // a VARCHAR2 never equals the value that the column padded
                .setting("nchar", as(FIXED_CHAR))
                .setting("binary_float", as(BINARY_FLOAT)) // a NUMBER has a smaller range
                .setting("binary_double", as(BINARY_DOUBLE))
                .comparing("clob", "dbms_lob.compare(%s, to_clob(?)) = 0")
                .comparing("nclob", "dbms_lob.compare(%s, to_nclob(?)) = 0")
                .comparing("blob", "dbms_lob.compare(%s, to_blob(?)) = 0")
                .checking(Oracle::check);
    }

    @Override
    public Describer describer() {
        MetadataDescriber describer = new MetadataDescriber();
        // An XMLTYPE counts as virtual, since it is stored in a hidden column.
        XML.forEach(describer::writable);
        return describer
                .indexes(UniqueIndexes.query(INDEXES))
                .triggerNames(
                        "select trigger_name from all_triggers where table_owner = ? and table_name = ? and status = 'ENABLED'")
                .type(
                        "number",
                        type -> type.size() > 0
                                ? type
                                : new ColumnType(Kind.DECIMAL, 38, ColumnType.UNLIMITED, "", "number"))
                .type("binary_float", Kind.REAL, ColumnType.UNLIMITED)
                .type("binary_double", Kind.DOUBLE, ColumnType.UNLIMITED)
                .type("date", Kind.TIMESTAMP, 0)
                .type("timestamp with time zone", Oracle::instant)
                .type("timestamp with local time zone", Oracle::instant)
                .type("clob", MetadataDescriber::unlimited)
                .type("nclob", MetadataDescriber::unlimited)
                .type("blob", MetadataDescriber::unlimited);
    }

    @Override
    public Optional<Branches> branches(Link link) throws SQLException {
        return Optional.of(OracleBranches.of(link));
    }

    @Override
    public Rows rows(Link link) {
        return new LobsLastRows(new PlainRows(link));
    }

    private static void setClob(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, Types.CLOB);
        } else {
            statement.setClob(index, new StringReader(value.toString()));
        }
    }

    private static StandardCodec.Setter as(int type) {
        return (statement, index, value) -> {
            if (value == null) {
                statement.setNull(index, type);
            } else {
                statement.setObject(index, value, type);
            }
        };
    }

    private static ColumnType instant(ColumnType type) {
        return new ColumnType(Kind.INSTANT, ColumnType.UNLIMITED, type.scale(), "", type.declaration());
    }

    private static Object check(Object value, TableColumn column) {
        if (value.equals("") || (value instanceof byte[] bytes && bytes.length == 0)) {
            throw Fit.refuse(column, "Oracle turns an empty value into NULL");
        } else if (value instanceof Number number
                && !column.type().declaration().startsWith("binary_")) {
            double magnitude = Math.abs(number.doubleValue());
            if (magnitude != 0 && magnitude < 1e-130) {
                throw Fit.refuse(column, "it would become 0");
            } else if (magnitude >= 1e126) {
                throw Fit.refuse(column, "it is too large for a NUMBER");
            }
        }
        return value;
    }
}
