package io.bactrian.catalog.internal.sqlserver;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.spi.TableColumn;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL Server's values. It refuses those that a column would change without an error. */
final class SqlServerCodec implements Codec {
    private static final String ODBC = "convert(varchar(40), %s, 121)";
    private static final Set<Kind> TEXTS = EnumSet.of(Kind.CHAR, Kind.TEXT, Kind.OTHER);
    private static final Pattern NOT_UNICODE = Pattern.compile("(char|varchar|text) cp(\\d+) collate (\\w+)");

    /** A {@code datetime} counts in 1/300 of a second, which it shows as milliseconds that end in these. */
    private static final Set<Integer> TICKS = Set.of(0, 3, 7);

    private final StandardCodec standard = new StandardCodec()
            .asText(Kind.DATE, "cast(? as date)", ODBC)
            .asText(Kind.TIME, "cast(? as time(7))", ODBC)
            .asText(Kind.TIMESTAMP, "cast(? as datetime2(7))", ODBC)
            .asText(Kind.INSTANT, "cast(? as datetimeoffset(7))", ODBC)
            // Compared with a datetime2, the stored .003 would be .0033333.
            .marking("datetime", "cast(cast(? as datetime2(7)) as datetime)")
            .exactText(
                    "cast(cast(%s as nvarchar(max)) as varbinary(max)) = cast(cast(? as nvarchar(max)) as varbinary(max))")
            .comparing("image", "cast(%s as varbinary(max)) = cast(? as varbinary(max))")
            .checking(SqlServerCodec::check);

    /** The declaration of a column of text that is stored in a code page. */
    static String declaration(String type, int codePage, String collation) {
        return type + " cp" + codePage + " collate " + collation;
    }

    private static Object check(Object value, TableColumn column) {
        String declaration = column.type().declaration();
        Matcher narrow = NOT_UNICODE.matcher(declaration);
        if (value instanceof String text && narrow.matches()) {
            String page = narrow.group(2);
            Charset charset = page.equals("65001")
                    ? StandardCharsets.UTF_8
                    : Charset.forName((page.matches("874|9..") ? "ms" : "cp") + page);
            if (!charset.newEncoder().canEncode(text)) {
                throw Fit.refuse(column, "code page " + page + " lacks one of its characters");
            }
            Fit.length(column, text.getBytes(charset).length, "bytes");
        } else if (value instanceof String text) {
            Fit.length(column, text.length(), "UTF-16 units");
        } else if (declaration.equals("datetime")
                && value instanceof LocalDateTime time
                && !TICKS.contains((int) (time.toLocalTime().toNanoOfDay() / 1_000_000 % 10))) {
            throw Fit.refuse(column, "a datetime would round its milliseconds to end in 0, 3 or 7");
        }
        return StandardCodec.wholeMinutes(value, column);
    }

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return standard.fit(value, column);
    }

    /** Compared with a Unicode parameter, a {@code varchar} column is converted, and its index is scanned. */
    @Override
    public String marker(TableColumn column) {
        ColumnType type = column.type();
        Matcher narrow = NOT_UNICODE.matcher(type.declaration());
        return narrow.matches()
                ? "cast(? collate " + narrow.group(3) + " as varchar(" + (type.size() < 0 ? "max" : type.size()) + "))"
                : standard.marker(column);
    }

    /** With {@code sendStringParametersAsUnicode=false}, {@code setString} replaces what the database's code page lacks. */
    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        if (!TEXTS.contains(column.type().kind())) {
            standard.bind(statement, index, value, column);
        } else if (value == null) {
            statement.setNull(index, Types.NVARCHAR);
        } else {
            statement.setNString(index, value.toString());
        }
    }

    @Override
    public String select(String name, TableColumn column) {
        return standard.select(name, column);
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        return standard.read(result, index, column);
    }

    @Override
    public String exactly(String name, TableColumn column) {
        return standard.exactly(name, column);
    }
}
