package io.bactrian.internal.options;

import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one entity is written.
 *
 * @param table the target table's name, which may hold {@code ${schema}} and {@code ${table}}
 * @param sharesTable whether the user's words allow another entity in the same table
 * @param keyColumns empty for the source's key
 * @param verifyEvery null for never
 * @param versionColumn null if no column says which row is newer
 */
public record EntityOptions(
        InsertConflictStrategy insertConflictStrategy,
        UpdateMissing updateMissingStrategy,
        DeleteMissing deleteMissingStrategy,
        ApplyMode applyMode,
        String table,
        boolean sharesTable,
        List<String> keyColumns,
        Map<String, String> constants,
        OnTruncate onTruncate,
        boolean createTables,
        SchemaEvolution schemaEvolution,
        Map<String, ColumnExpression> onInsert,
        Map<String, ColumnExpression> onUpdate,
        Map<String, ColumnExpression> onDelete,
        boolean recordOverwrites,
        boolean protectSkipped,
        TargetTriggers targetTriggers,
        StaleRows staleRows,
        @Nullable Duration verifyEvery,
        @Nullable String versionColumn,
        OnEqualVersion onEqualVersion,
        MappingOptions mapping) {

    /** The table that a stock endpoint names. Unlike {@code table}, it does not let entities share it. */
    public static final String ENDPOINT_TABLE = "endpointTable";

    static final List<String> FAMILIES = List.of("constant", "onInsert", "onUpdate", "onDelete", "rename");

    /** An update finds no row. */
    public enum UpdateMissing {
        INSERT,
        SKIP,
        FAIL
    }

    /** A delete finds no row. */
    public enum DeleteMissing {
        IGNORE,
        SKIP,
        FAIL
    }

    /** How rows are written. */
    public enum ApplyMode {
        TRANSACTIONAL,
        BATCH_OPTIMIZED,
        BULK
    }

    /** The source table was truncated. */
    public enum OnTruncate {
        APPLY,
        SKIP,
        FAIL
    }

    /** The source has a column that the target lacks. */
    public enum SchemaEvolution {
        ADD_COLUMNS,
        FOLLOW,
        FAIL,
        IGNORE;

        public boolean addsColumns() {
            return this == ADD_COLUMNS || this == FOLLOW;
        }
    }

    /** Which of the target table's triggers run. */
    public enum TargetTriggers {
        AUTO,
        FIRE,
        SUPPRESS
    }

    /** An automatic reload finds rows that the source lacks. */
    public enum StaleRows {
        AUTO,
        DELETE,
        KEEP
    }

    /** Which row wins when both have the same version. */
    public enum OnEqualVersion {
        INCOMING,
        EXISTING
    }

    static EntityOptions read(OptionReader options, boolean ownTable, ExpressionCompiler compiler) {
        Optional<String> given = options.text("table");
        String table = given.orElse(options.text(ENDPOINT_TABLE).orElse("${table}"));
        if (table.replace("${table}", "").replace("${schema}", "").contains("${")) {
            throw new ConfigurationException(
                    "Cannot read \"" + table + "\" for table. It may use ${schema} and ${table}, and nothing else.");
        }
        Function<String, Map<String, ColumnExpression>> expressions = family -> {
            Map<String, ColumnExpression> compiled = new LinkedHashMap<>();
            options.family(family)
                    .forEach((column, text) ->
                            compiled.put(column, new ColumnExpression(text, compiler.expression(text))));
            return compiled;
        };
        if (options.text("versionColumn").isPresent() && options.flag("protectSkipped", false)) {
            throw new ConfigurationException(
                    "Cannot use versionColumn with protectSkipped=true: a row that loses by its version is"
                            + " recorded as skipped, and no newer version could then reach its key. Leave one of them out.");
        }
        return new EntityOptions(
                options.choice("insertConflictStrategy", InsertConflictStrategy.UPSERT),
                options.choice("updateMissingStrategy", UpdateMissing.INSERT),
                options.choice("deleteMissingStrategy", DeleteMissing.IGNORE),
                options.choice("applyMode", ApplyMode.TRANSACTIONAL),
                table,
                ownTable || (given.isPresent() && !table.contains("${table}")),
                options.text("keyColumns").stream()
                        .flatMap(Pattern.compile("\\s*,\\s*")::splitAsStream)
                        .distinct()
                        .toList(),
                options.family("constant"),
                options.choice("onTruncate", OnTruncate.APPLY),
                options.flag("createTables", true),
                options.choice("schemaEvolution", SchemaEvolution.ADD_COLUMNS),
                expressions.apply("onInsert"),
                expressions.apply("onUpdate"),
                expressions.apply("onDelete"),
                options.flag("recordOverwrites", false),
                options.flag("protectSkipped", false),
                options.choice("targetTriggers", TargetTriggers.AUTO),
                options.choice("staleRows", StaleRows.AUTO),
                options.duration("verifyEvery", "none").orElse(null),
                options.text("versionColumn").orElse(null),
                options.choice("onEqualVersion", OnEqualVersion.INCOMING),
                MappingOptions.read(options, compiler));
    }

    /** The name of the table that an entity of this shape is written to. */
    public String tableFor(Shape shape) {
        return table.replace("${schema}", mapping.names().spell(shape.schema()))
                .replace("${table}", mapping.names().spell(shape.table()));
    }

    public boolean onlyLogsConflicts() {
        return insertConflictStrategy == InsertConflictStrategy.SKIP && updateMissingStrategy == UpdateMissing.SKIP;
    }

    /** Whether a delete marks the row instead of removing it. */
    public boolean softDeletes() {
        return !onDelete.isEmpty();
    }
}
