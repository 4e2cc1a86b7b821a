package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Values through JDBC's own setters, but for dates and times: those travel as text, which the server converts. A
 * dialect says how, and fills this in once.
 */
public final class StandardCodec implements Codec {
    private final Map<Kind, String> markers = new EnumMap<>(Kind.class);
    private final Map<Kind, String> selects = new EnumMap<>(Kind.class);
    private BiFunction<Object, TableColumn, Object> check = (value, column) -> value;
    private BiFunction<Object, TableColumn, Optional<Object>> objects = (value, column) -> Optional.empty();
    private String exactText = "";
    private final Map<String, String> markersByType = new HashMap<>();
    private final Map<String, String> selectsByType = new HashMap<>();
    private final Map<String, String> comparisons = new HashMap<>();
    private final Map<String, Setter> setters = new HashMap<>();

    /** Binds a fitted value, or NULL. */
    public interface Setter {
        void set(PreparedStatement statement, int index, @Nullable Object value) throws SQLException;
    }

    /**
     * How a kind crosses as text. A point in time is bound at UTC, without an offset, and bytes as hex digits.
     *
     * @param marker the SQL that makes a value of bound text
     * @param select a template that makes text of a column
     */
    public StandardCodec asText(Kind kind, String marker, String select) {
        markers.put(kind, marker);
        selects.put(kind, select);
        return this;
    }

    /** Dates and times cross by casts from and to text. */
    public StandardCodec castingTimes() {
        String text = "cast(%s as varchar(40))";
        return asText(Kind.DATE, "cast(? as date)", text)
                .asText(Kind.TIME, "cast(? as time)", text)
                .asText(Kind.TIMESTAMP, "cast(? as timestamp)", text)
                .asText(
                        Kind.INSTANT,
                        "(cast(? as timestamp) at time zone 'UTC')",
                        "cast(%s at time zone 'UTC' as varchar(40))");
    }

    /** A check for products that count the length of text in bytes of UTF-8. */
    public static Object lengthInBytes(Object value, TableColumn column) {
        if (value instanceof String text) {
            Fit.length(column, text.getBytes(StandardCharsets.UTF_8).length, "bytes");
        }
        return value;
    }

    /** A check for Transact-SQL's {@code smalldatetime}, which rounds to the minute. */
    public static Object wholeMinutes(Object value, TableColumn column) {
        if (column.type().declaration().equals("smalldatetime")
                && value instanceof LocalDateTime time
                && time.getSecond() != 0) {
            throw Fit.refuse(column, "it has seconds");
        }
        return value;
    }

    /** A template of a column's name, with one marker, that compares text exactly. */
    public StandardCodec exactText(String template) {
        exactText = template;
        return this;
    }

    /** The marker of columns with this declaration, in place of their kind's. */
    public StandardCodec marking(String declaration, String marker) {
        markersByType.put(declaration, marker);
        return this;
    }

    /** A template of a column's name that selects columns with this declaration, in place of their kind's. */
    public StandardCodec selecting(String declaration, String template) {
        selectsByType.put(declaration, template);
        return this;
    }

    /** As {@link #exactText}, for columns with this declaration, which have no equality operator. */
    public StandardCodec comparing(String declaration, String template) {
        comparisons.put(declaration, template);
        return this;
    }

    /** How to bind for columns with this declaration, where the setter of the value's class sends another type. */
    public StandardCodec setting(String declaration, Setter setter) {
        setters.put(declaration, setter);
        return this;
    }

    /** The product's own last word on a fitted value: the value to bind, or a refusal. */
    public StandardCodec checking(BiFunction<Object, TableColumn, Object> function) {
        check = function;
        return this;
    }

    /** The object to bind in place of a fitted value, where the product minds its Java class. */
    public StandardCodec binding(BiFunction<Object, TableColumn, Optional<Object>> function) {
        objects = function;
        return this;
    }

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        if (value == null) {
            return null;
        }
        Object fitted = Fit.finite(column, value);
        Fit.years(column, fitted, 1, 9999);
        String declaration = column.type().declaration().toLowerCase(Locale.ROOT);
        if (fitted instanceof byte[] bytes
                && declaration.equals("binary")
                && bytes.length < column.type().size()) {
            throw Fit.refuse(column, "the column would pad it with zeros");
        }
        return check.apply(fitted, column);
    }

    @Override
    public String marker(TableColumn column) {
        ColumnType type = column.type();
        return markersByType.getOrDefault(type.declaration(), markers.getOrDefault(type.kind(), "?"));
    }

    @Override
    public String select(String name, TableColumn column) {
        ColumnType type = column.type();
        return Syntax.format(
                selectsByType.getOrDefault(type.declaration(), selects.getOrDefault(type.kind(), "%s")), name);
    }

    @Override
    public String exactly(String name, TableColumn column) {
        ColumnType type = column.type();
        String template = comparisons.getOrDefault(type.declaration(), type.kind() == Kind.TEXT ? exactText : "");
        return template.isEmpty() ? Codec.super.exactly(name, column) : Syntax.format(template, name);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        Optional<Object> own = value == null ? Optional.empty() : objects.apply(value, column);
        Setter setter = setters.get(column.type().declaration());
        if (setter != null) {
            setter.set(statement, index, value);
        } else if (own.isPresent()) {
            statement.setObject(index, own.get());
        } else if (value == null) {
            statement.setNull(index, markers.containsKey(column.type().kind()) ? Types.VARCHAR : jdbcType(column));
        } else if (value instanceof byte[] bytes && markers.containsKey(Kind.BINARY)) {
            statement.setString(index, HexFormat.of().formatHex(bytes));
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else if (value instanceof Double number) {
            statement.setDouble(index, number);
        } else if (value instanceof Float number) {
            statement.setFloat(index, number);
        } else if (value instanceof Boolean truth) {
            statement.setBoolean(index, truth);
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else {
            statement.setString(
                    index, value instanceof java.time.temporal.Temporal ? Times.text(value) : value.toString());
        }
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        Kind kind = column.type().kind();
        Object value =
                switch (kind) {
                    case BOOLEAN -> result.getBoolean(index);
                    case SMALLINT, INTEGER, BIGINT -> result.getLong(index);
                    case DECIMAL -> result.getBigDecimal(index);
                    case REAL -> result.getFloat(index);
                    case DOUBLE -> result.getDouble(index);
                    case BINARY -> markers.containsKey(kind) ? result.getString(index) : result.getBytes(index);
                    default -> result.getString(index);
                };
        if (value == null || result.wasNull()) {
            return null;
        }
        return switch (kind) {
            case DATE, TIME, TIMESTAMP, INSTANT -> Times.parse(value.toString().strip(), kind);
            case BINARY -> value instanceof String hex ? HexFormat.of().parseHex(hex) : value;
            case UUID -> Values.parse(value.toString(), kind);
            default -> value;
        };
    }

    private static int jdbcType(TableColumn column) {
        return switch (column.type().kind()) {
            case BOOLEAN -> Types.BOOLEAN;
            case SMALLINT, INTEGER, BIGINT -> Types.BIGINT;
            case DECIMAL -> Types.DECIMAL;
            case REAL, DOUBLE -> Types.DOUBLE;
            case BINARY -> Types.VARBINARY;
            default -> Types.VARCHAR;
        };
    }
}
