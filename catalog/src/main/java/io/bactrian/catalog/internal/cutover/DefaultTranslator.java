package io.bactrian.catalog.internal.cutover;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Rewrites a column's default for the target's column, if it is a constant or the present time. */
final class DefaultTranslator {
    private static final Pattern NOW =
            Pattern.compile("(?i)\\(?(current_timestamp|now|localtimestamp|transaction_timestamp)(\\(\\d?\\))?\\)?");
    private static final Pattern TODAY = Pattern.compile("(?i)\\(?(current_date|curdate\\(\\))\\)?");
    private static final Set<Kind> NUMBERS =
            EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.REAL, Kind.DOUBLE);
    private static final Set<Kind> MOMENTS = EnumSet.of(Kind.TIMESTAMP, Kind.INSTANT);

    private DefaultTranslator() {}

    /** {@code mysql}: whether the default is in the words of MySQL or MariaDB, rather than PostgreSQL's. */
    static Optional<String> translate(String sql, boolean mysql, TablePair.ColumnLink column, JdbcSchema target) {
        Kind kind = column.to().kind();
        if (NOW.matcher(sql).matches() && MOMENTS.contains(kind)) {
            return Optional.of(now(column, target));
        } else if ((TODAY.matcher(sql).matches() || NOW.matcher(sql).matches()) && kind == Kind.DATE) {
            return Optional.of(target.server().speaksMySql() ? "(curdate())" : "current_date");
        }
        return constant(sql, mysql, column).flatMap(value -> write(value, column, target));
    }

    /** MySQL wants the digits of the column, and PostgreSQL rounds to them by itself. */
    static String now(TablePair.ColumnLink column, JdbcSchema target) {
        return target.server().speaksMySql()
                ? "current_timestamp(" + Math.max(0, column.to().scale()) + ")"
                : "current_timestamp";
    }

    /** The text of a literal, which may stand in parentheses, have a sign, and be cast to the column's own type. */
    private static Optional<String> constant(String text, boolean mysql, TablePair.ColumnLink column) {
        TokenCursor sql = new TokenCursor(text, mysql);
        boolean nested = sql.accept("(");
        String sign = sql.accept("-") ? "-" : "";
        boolean bits = sql.accept("b");
        boolean introduced = mysql && (sql.accept("_utf8mb4") || sql.accept("_utf8mb3") || sql.accept("_latin1"));
        SqlToken token = sql.next();
        boolean literal = token.type() == SqlToken.Type.NUMBER
                || (sign.isEmpty() && (token.type() == SqlToken.Type.STRING || token.is("true", "false")));
        boolean sure = literal
                && (!nested || sql.accept(")"))
                && (!sql.accept("::") || keepsValue(sql.typeName(), column))
                && sql.atEnd()
                && (!bits || column.from().kind() == Kind.BITS)
                // MySQL prints an expression's text in another character set than it says.
                && (!introduced || token.value().matches("\\p{ASCII}*"));
        return sure ? Optional.of(sign + token.value()) : Optional.empty();
    }

    private static boolean keepsValue(String type, TablePair.ColumnLink column) {
        return column.source().type().replaceFirst("\\([\\d,]+\\)", "").equals(type)
                || type.matches("text|character varying|bpchar|\"bit\"|smallint|integer|bigint|numeric");
    }

    private static Optional<String> write(String value, TablePair.ColumnLink column, JdbcSchema target) {
        Kind from = column.from().kind();
        Kind to = column.to().kind();
        if (to == Kind.BOOLEAN && Values.parse(value, to) instanceof Boolean truth) {
            return Optional.of(truth.toString());
        } else if (to == Kind.BOOLEAN || NUMBERS.contains(to)) {
            return Optional.of(value)
                    .filter(number ->
                            NUMBERS.contains(from) && Values.parse(number, Kind.DECIMAL) instanceof BigDecimal);
        } else if (from == Kind.BITS) {
            String bits = "0"
                            .repeat(
                                    column.from().origin().equals("mysql")
                                            ? Math.max(0, column.from().size() - value.length())
                                            : 0)
                    + value;
            return Optional.of((to == Kind.BITS ? "b" : "") + target.literal(bits));
        } else if (from == Kind.BINARY || to == Kind.BINARY) {
            return Optional.empty();
        } else if (MOMENTS.contains(from) || from == Kind.DATE || from == Kind.TIME) {
            return time(value.replaceFirst("\\+00$", ""), column, target);
        }
        // MySQL takes a default for a text, blob or json column only as an expression.
        boolean large = target.server() == SchemaDatabase.Server.MYSQL
                && column.target().type().matches("(?s)(\\w*text|json)\\b.*");
        return Optional.of(large ? "(_utf8mb4" + target.literal(value) + ")" : target.literal(value));
    }

    /** Both sessions print and read an instant at UTC. */
    private static Optional<String> time(String value, TablePair.ColumnLink column, JdbcSchema target) {
        Kind from = column.from().kind();
        boolean zoned = column.to().kind() == Kind.INSTANT && !target.server().speaksMySql();
        return Values.parse(value, from == Kind.INSTANT ? Kind.TIMESTAMP : from) instanceof String
                ? Optional.empty()
                : Optional.of(target.literal(value + (zoned ? "+00" : "")));
    }
}
