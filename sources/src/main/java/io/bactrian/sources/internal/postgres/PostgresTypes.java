package io.bactrian.sources.internal.postgres;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Times;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** PostgreSQL's types, and their values as the server writes them. The log and COPY write the same text. */
final class PostgresTypes {
    private static final int NONE = ColumnType.UNLIMITED;

    /** The length word that a type modifier counts in. */
    private static final int HEADER = 4;

    private PostgresTypes() {}

    /**
     * A column's type.
     *
     * @param declaration its name with the modifier, if it is built in
     * @param category its {@code pg_type.typcategory}
     */
    static ColumnType of(int oid, int modifier, @Nullable String declaration, String category) {
        Kind kind = kind(oid, category);
        int size = NONE;
        int scale = NONE;
        if (kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            scale = modifier < 0 ? 6 : modifier;
        } else if (kind == Kind.BITS) {
            size = modifier;
        } else if (modifier >= HEADER && (oid == Oid.VARCHAR || oid == Oid.BPCHAR)) {
            size = modifier - HEADER;
        } else if (modifier >= HEADER
                && kind == Kind.DECIMAL
                && ((modifier - HEADER) & 0x400) == 0) { // else the scale is negative
            scale = (modifier - HEADER) & 0x7FF;
            size = Math.max(scale, (modifier - HEADER) >> 16);
        }
        // A target may lack a type of the user's own, so an array of one is declared as an array of its texts.
        String declared = declaration != null ? declaration : category.equals("A") ? "text[]" : "";
        return new ColumnType(kind, size, scale, "postgresql", declared);
    }

    private static Kind kind(int oid, String category) {
        return switch (oid) {
            case Oid.BOOL -> Kind.BOOLEAN;
            case Oid.INT2 -> Kind.SMALLINT;
            case Oid.INT4 -> Kind.INTEGER;
            case Oid.INT8, Oid.OID -> Kind.BIGINT;
            case Oid.NUMERIC -> Kind.DECIMAL;
            case Oid.FLOAT4 -> Kind.REAL;
            case Oid.FLOAT8 -> Kind.DOUBLE;
            case Oid.BPCHAR -> Kind.CHAR;
            case Oid.TEXT, Oid.VARCHAR, Oid.NAME -> Kind.TEXT;
            case Oid.BYTEA -> Kind.BINARY;
            case Oid.BIT, Oid.VARBIT -> Kind.BITS;
            case Oid.DATE -> Kind.DATE;
            case Oid.TIME -> Kind.TIME;
            case Oid.TIMESTAMP -> Kind.TIMESTAMP;
            case Oid.TIMESTAMPTZ -> Kind.INSTANT;
            case Oid.UUID -> Kind.UUID;
            case Oid.JSON, Oid.JSONB -> Kind.JSON;
            default -> category.equals("E") || category.equals("S") ? Kind.TEXT : Kind.OTHER;
        };
    }

    /** The value that the server wrote as this text. */
    static Object parse(String text, Kind kind) {
        return switch (kind) {
            case DECIMAL ->
                Character.isLetter(text.charAt(text.length() - 1))
                        ? (Object) Double.valueOf(text)
                        : new BigDecimal(text);
            case DATE, TIME, TIMESTAMP, INSTANT -> Times.parse(text, kind);
            default -> Values.parse(text, kind);
        };
    }

    /** A text that the server reads as this value. */
    static String format(Object value) {
        return value instanceof Temporal ? Times.text(value, "+00") : Values.text(value);
    }
}
