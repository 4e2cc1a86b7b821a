package io.bactrian.catalog.internal.postgresql;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Times;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.temporal.Temporal;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's own text forms. */
public final class PgCodec implements Codec {
    private static final Pattern MODIFIER = Pattern.compile("\\([^()\"]*\\)(?=[^\"]*$)|(?<=^interval) [a-z ]+");
    private static final Pattern UNPADDED = Pattern.compile("^(character|bit)(?=$|\\[)");
    private static final int MAX_NAME_BYTES = 63;
    private static final Set<Kind> AS_TEXT = Set.of(Kind.TEXT, Kind.OTHER);

    /** The types whose texts the server would cut or round. */
    private static final Set<String> CHECKED_TEXTS = Set.of("name", "\"char\"", "money");

    /** A column's type without its length or precision, to which an explicit cast would cut a value silently. */
    static String bareType(TableColumn column) {
        String bare = MODIFIER.matcher(column.type().declaration()).replaceAll("");
        return UNPADDED.matcher(bare).replaceFirst(found -> found.group().equals("bit") ? "varbit" : "bpchar");
    }

    /** Whether only the server can tell if the column would round a value: an array of decimals, or an interval. */
    static boolean mayRound(TableColumn column) {
        return column.type().kind() == Kind.OTHER
                && MODIFIER.matcher(column.type().declaration()).find();
    }

    /** Whether a column holds every value of a PostgreSQL source's type, such that {@link #fit} would refuse none. */
    static boolean holdsAll(TableColumn column, ColumnType source) {
        ColumnType own = column.type();
        if (!source.origin().equals(own.origin()) || mayRound(column)) {
            return false;
        } else if (source.kind() == own.kind() && source.declaration().equals(own.declaration())) {
            return true;
        }
        // An enum or another type of the user's own travels as text, which the server judges.
        return AS_TEXT.contains(source.kind())
                && AS_TEXT.contains(own.kind())
                && !CHECKED_TEXTS.contains(own.declaration())
                && (own.size() < 0 || (source.size() >= 0 && source.size() <= own.size()));
    }

    static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        return value instanceof Temporal ? Times.text(value, "+00") : Values.text(value);
    }

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        if (value == null) {
            return null;
        } else if (value instanceof String text && isSpecial(text, column.type().kind())) {
            return text;
        }
        Object fitted = Fit.to(
                column,
                value instanceof String text
                                && text.endsWith(" BC")
                                && isDate(column.type().kind())
                        ? Times.parse(text, Kind.INSTANT)
                        : value);
        String declaration = column.type().declaration();
        if (fitted instanceof String text) {
            if (text.indexOf('\0') >= 0) {
                throw Fit.refuse(column, "PostgreSQL's text holds no NUL character");
            }
            int most = declaration.equals("name") ? MAX_NAME_BYTES : declaration.equals("\"char\"") ? 1 : 0;
            if (most > 0 && text.getBytes(StandardCharsets.UTF_8).length > most) {
                throw Fit.refuse(column, "it is longer than " + most + " bytes");
            } else if (declaration.startsWith("bit(")
                    && column.type().kind() == Kind.BITS
                    && text.length() < column.type().size()) {
                throw Fit.refuse(column, "it is shorter than " + column.type().size() + " bits");
            } else if (declaration.equals("money") && text.matches("-?\\d*\\.\\d\\d0*[1-9]\\d*")) {
                throw Fit.refuse(column, "it has more than 2 digits after the point");
            }
        }
        return fitted;
    }

    private static boolean isSpecial(String text, Kind kind) {
        return kind == Kind.TIME
                ? text.matches("24:00:00(\\.0+)?")
                : isDate(kind) && (text.equals("infinity") || text.equals("-infinity"));
    }

    private static boolean isDate(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    @Override
    public String marker(TableColumn column) {
        return "cast(? as " + bareType(column) + ")";
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else if (value == null) {
            statement.setNull(index, column.type().kind() == Kind.BINARY ? Types.BINARY : Types.OTHER);
        } else {
            statement.setObject(index, text(value), Types.OTHER);
        }
    }

    @Override
    public String select(String name, TableColumn column) {
        return switch (column.type().kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, BINARY, CHAR, TEXT -> name;
            // A cast to text is not always a type's output: it adds /32 to an inet.
            case OTHER -> "case when " + name + " is distinct from null then concat(" + name + ") end";
            default -> name + "::text";
        };
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        Kind kind = column.type().kind();
        if (kind == Kind.BINARY) {
            return result.getBytes(index);
        }
        String text = result.getString(index);
        if (text == null) {
            return null;
        }
        Object value = isDate(kind) ? Times.parse(text, kind) : Values.parse(text, kind);
        return kind == Kind.DECIMAL && value instanceof String ? Double.valueOf(text) : value;
    }

    @Override
    public String exactly(String name, TableColumn column) {
        return switch (column.type().kind()) {
            // Some of these have no equality, and that of others overlooks differences.
            case JSON, OTHER -> name + "::text = cast(? as " + column.type().declaration() + ")::text";
            case TEXT ->
                column.exact() ? name + " = " + marker(column) : name + "::text collate \"C\" = cast(? as text)";
            default -> name + " = " + marker(column);
        };
    }
}
