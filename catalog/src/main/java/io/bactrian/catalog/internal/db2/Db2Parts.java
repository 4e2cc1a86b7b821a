package io.bactrian.catalog.internal.db2;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.TableColumn;

/** What the members of the Db2 family have in common. */
public final class Db2Parts {
    private Db2Parts() {}

    public static ErrorClassifier.Builder errors() {
        return ErrorClassifier.classifier()
                .code(-803, DUPLICATE_KEY)
                .codes(OUTAGE, -911, -913, -952) // deadlock or lock timeout, cancelled
                .sqlState("57011", OUTAGE) // out of log, space or memory
                .sqlState("57019", OUTAGE) // not available
                .codes(OUTAGE, -1224, -1773, -4470, -4498, -4499, -30108); // ended, standby, closed, failed over
    }

    /** The syntax, where {@code rowId} is the function that tells rows apart. */
    public static Syntax syntax(String rowId) {
        String one =
                " where " + rowId + "(t) = (select " + rowId + "(u) from %1$s u where %3$s fetch first 1 row only)";
        return Syntax.standard()
                .maxBinds(32_000)
                .addColumn("alter table %s add column %s")
                .oneRow("update %1$s t set %2$s" + one, "delete from %1$s t" + one);
    }

    /** The types, where {@code unicode} follows each type of text. */
    public static TypeTable types(String unicode) {
        return TypeTable.types()
                .type(Kind.BOOLEAN, "smallint")
                .numbers("smallint", "integer", "bigint", "real", "double")
                .decimal("decimal(%d, %d)", 31, 31, "")
                .text("varchar(%d)" + unicode, 32_000, 4, "clob(64M)" + unicode)
                .binary("varbinary(%d)", 32_000, "blob(64M)")
                .type(Kind.DATE, "date")
                .time(Kind.TIME, "time", 0)
                .time(Kind.TIMESTAMP, "timestamp", 6)
                .time(Kind.INSTANT, "timestamp", 6);
    }

    public static StandardCodec codec() {
        String text = "cast(cast(? as varchar(40)) as ";
        return new StandardCodec()
                .asText(Kind.DATE, text + "date)", "char(%s, iso)")
                .asText(Kind.TIME, text + "time)", "char(%s, jis)")
                .asText(Kind.TIMESTAMP, text + "timestamp(9))", "varchar_format(%s, 'YYYY-MM-DD HH24:MI:SS.FF9')")
                .checking(Db2Parts::check);
    }

    /** Db2 refuses text that is too long in bytes, unless all that is too much is blanks. */
    private static Object check(Object value, TableColumn column) {
        String declaration = column.type().declaration();
        if (declaration.equals("varchar") && value instanceof String text && text.endsWith(" ")) {
            StandardCodec.lengthInBytes(text, column);
        } else if (declaration.startsWith("char")
                && value instanceof byte[] bytes
                && bytes.length < column.type().size()) {
            throw Fit.refuse(column, "a CHAR FOR BIT DATA would pad it with blanks");
        }
        return value;
    }

    public static MetadataDescriber describer() {

        return new MetadataDescriber()
                .type(
                        "decfloat",
                        type -> new ColumnType(
                                Kind.DECIMAL, type.size() >= 34 ? 34 : 16, ColumnType.UNLIMITED, "", "decfloat"));
    }
}
