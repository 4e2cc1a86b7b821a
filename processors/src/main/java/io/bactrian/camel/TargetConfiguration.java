package io.bactrian.camel;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of a target, for Camel's tools. What they mean and which values they take is the core's to say. */
@UriParams
public final class TargetConfiguration extends TableSettings {
    @UriParam(
            label = "producer",
            enums = "UPSERT,SKIP,FAIL",
            defaultValue = "UPSERT",
            description =
                    "What happens when an insert meets a key that the target holds: UPSERT overwrites the row, SKIP keeps it, FAIL stops the entity.")
    private @Nullable String insertConflictStrategy;

    @UriParam(
            label = "producer",
            enums = "INSERT,SKIP,FAIL",
            defaultValue = "INSERT",
            description = "What happens when an update finds no row.")
    private @Nullable String updateMissingStrategy;

    @UriParam(
            label = "producer",
            enums = "IGNORE,SKIP,FAIL",
            defaultValue = "IGNORE",
            description = "What happens when a delete finds no row. IGNORE only counts it.")
    private @Nullable String deleteMissingStrategy;

    @UriParam(
            label = "producer",
            enums = "TRANSACTIONAL,BATCH_OPTIMIZED,BULK",
            defaultValue = "TRANSACTIONAL",
            description =
                    "How rows are written: in place, as each key's net change, or through the target's bulk loader.")
    private @Nullable String applyMode;

    @UriParam(
            label = "producer",
            description =
                    "The target table, by default the source table's name in the connection's default schema. It may use the placeholders schema and table, written as in Simple.")
    private @Nullable String table;

    @UriParam(
            label = "producer",
            description = "The columns that identify a row, separated by commas. By default the source's key.")
    private @Nullable String keyColumns;

    @UriParam(
            label = "producer",
            enums = "APPLY,SKIP,FAIL",
            defaultValue = "APPLY",
            description = "What happens when the source table is truncated.")
    private @Nullable String onTruncate;

    @UriParam(
            label = "producer",
            defaultValue = "true",
            description = "Whether a missing table is created, with an enforced key, when its entity is first seen.")
    private @Nullable Boolean createTables;

    @UriParam(
            label = "producer",
            enums = "ADD_COLUMNS,FOLLOW,FAIL,IGNORE",
            defaultValue = "ADD_COLUMNS",
            description =
                    "What happens when the source has a column that the target lacks. ADD_COLUMNS also widens a column that the source has widened. FOLLOW also follows renames, changed types and keys, and a dropped NOT NULL.")
    private @Nullable String schemaEvolution;

    @UriParam(
            label = "producer",
            defaultValue = "false",
            description = "Whether UPSERT records the row that it replaced, so that it can be undone.")
    private @Nullable Boolean recordOverwrites;

    @UriParam(
            label = "producer",
            defaultValue = "false",
            description = "Whether later updates and deletes of a skipped key are recorded instead of applied.")
    private @Nullable Boolean protectSkipped;

    @UriParam(
            label = "producer",
            defaultValue = "false",
            description = "Whether options may name a table that does not exist yet.")
    private @Nullable Boolean allowUnknownEntities;

    @UriParam(
            label = "producer",
            defaultValue = "1",
            description = "How many threads write. They share the work by row, and each takes a connection.")
    private @Nullable Integer applyThreads;

    @UriParam(
            label = "producer",
            defaultValue = "1",
            description = "How many subtasks each thread has. Above 1, the work is shared by table.")
    private @Nullable Integer subtasks;

    @UriParam(
            label = "producer",
            enums = "THREAD,SUBTASK,GLOBAL",
            defaultValue = "THREAD",
            description = "What one commit on the target covers, with several threads.")
    private @Nullable String commitScope;

    @UriParam(
            label = "producer",
            defaultValue = "none",
            description = "How long an outage is waited out before the pipeline fails, such as 10m. 0 fails at once.")
    private @Nullable String outageTimeout;

    @UriParam(
            label = "producer",
            defaultValue = "10GB",
            description = "The size of the backlog at which the whole pipeline waits. It warns at half.")
    private @Nullable String backlogLimit;

    @UriParam(
            label = "producer",
            defaultValue = "30d",
            description =
                    "How long exception records are kept, or none for ever. Those of stops and of protected keys always stay.")
    private @Nullable String exceptionRetention;

    @UriParam(
            label = "producer",
            prefix = "entity.",
            multiValue = true,
            description = "Sets an option for one entity, as in entity.public.orders.insertConflictStrategy.")
    private Map<String, Object> entity = new LinkedHashMap<>();

    @UriParam(
            label = "producer",
            prefix = "constant.",
            multiValue = true,
            description =
                    "Sets a column to one value on every change, as in constant.region. It may be in the key, and it scopes truncates.")
    private Map<String, Object> constant = new LinkedHashMap<>();

    @UriParam(
            label = "producer",
            prefix = "onInsert.",
            multiValue = true,
            description = "Sets a column, by a Simple expression, when the source inserts the row.")
    private Map<String, Object> onInsert = new LinkedHashMap<>();

    @UriParam(
            label = "producer",
            prefix = "onUpdate.",
            multiValue = true,
            description = "Sets a column, by a Simple expression, when the source updates the row.")
    private Map<String, Object> onUpdate = new LinkedHashMap<>();

    @UriParam(
            label = "producer",
            prefix = "onDelete.",
            multiValue = true,
            description = "Sets a column, by a Simple expression, when the source deletes the row. The row then stays.")
    private Map<String, Object> onDelete = new LinkedHashMap<>();

    @UriParam(
            label = "producer",
            description =
                    "Whether each message of a change log carries its Kafka Connect schema. By default only on Kafka.")
    private @Nullable Boolean includeSchemas;

    @UriParam(
            label = "producer",
            description = "How many partitions a topic gets that Bactrian creates. By default the broker decides.")
    private @Nullable Integer topicPartitions;

    /** The options that are set, as a route spells them. */
    Map<String, String> toMap() {
        Map<String, @Nullable Object> all = tableOptions();
        all.put("insertConflictStrategy", insertConflictStrategy);
        all.put("updateMissingStrategy", updateMissingStrategy);
        all.put("deleteMissingStrategy", deleteMissingStrategy);
        all.put("applyMode", applyMode);
        all.put("table", table);
        all.put("keyColumns", keyColumns);
        all.put("onTruncate", onTruncate);
        all.put("createTables", createTables);
        all.put("schemaEvolution", schemaEvolution);
        all.put("recordOverwrites", recordOverwrites);
        all.put("protectSkipped", protectSkipped);
        all.put("allowUnknownEntities", allowUnknownEntities);
        all.put("applyThreads", applyThreads);
        all.put("subtasks", subtasks);
        all.put("commitScope", commitScope);
        all.put("outageTimeout", outageTimeout);
        all.put("backlogLimit", backlogLimit);
        all.put("exceptionRetention", exceptionRetention);
        families().forEach((prefix, members) -> members.forEach((name, value) -> all.put(prefix + name, value)));
        Map<String, String> set = new LinkedHashMap<>();
        all.forEach((name, value) -> Optional.ofNullable(value).ifPresent(given -> set.put(name, given.toString())));
        return set;
    }

    /** The options whose names go on after a dot, by their prefixes. */
    Map<String, Map<String, Object>> families() {
        return Map.of(
                "entity.",
                entity,
                "constant.",
                constant,
                "onInsert.",
                onInsert,
                "onUpdate.",
                onUpdate,
                "onDelete.",
                onDelete,
                "rename.",
                getRename());
    }

    public @Nullable String getInsertConflictStrategy() {
        return insertConflictStrategy;
    }

    public void setInsertConflictStrategy(String insertConflictStrategy) {
        this.insertConflictStrategy = insertConflictStrategy;
    }

    public @Nullable String getUpdateMissingStrategy() {
        return updateMissingStrategy;
    }

    public void setUpdateMissingStrategy(String updateMissingStrategy) {
        this.updateMissingStrategy = updateMissingStrategy;
    }

    public @Nullable String getDeleteMissingStrategy() {
        return deleteMissingStrategy;
    }

    public void setDeleteMissingStrategy(String deleteMissingStrategy) {
        this.deleteMissingStrategy = deleteMissingStrategy;
    }

    public @Nullable String getApplyMode() {
        return applyMode;
    }

    public void setApplyMode(String applyMode) {
        this.applyMode = applyMode;
    }

    public @Nullable String getTable() {
        return table;
    }

    public void setTable(String table) {
        this.table = table;
    }

    public @Nullable String getKeyColumns() {
        return keyColumns;
    }

    public void setKeyColumns(String keyColumns) {
        this.keyColumns = keyColumns;
    }

    public @Nullable String getOnTruncate() {
        return onTruncate;
    }

    public void setOnTruncate(String onTruncate) {
        this.onTruncate = onTruncate;
    }

    public @Nullable Boolean getCreateTables() {
        return createTables;
    }

    public void setCreateTables(Boolean createTables) {
        this.createTables = createTables;
    }

    public @Nullable String getSchemaEvolution() {
        return schemaEvolution;
    }

    public void setSchemaEvolution(String schemaEvolution) {
        this.schemaEvolution = schemaEvolution;
    }

    public @Nullable Boolean getRecordOverwrites() {
        return recordOverwrites;
    }

    public void setRecordOverwrites(Boolean recordOverwrites) {
        this.recordOverwrites = recordOverwrites;
    }

    public @Nullable Boolean getProtectSkipped() {
        return protectSkipped;
    }

    public void setProtectSkipped(Boolean protectSkipped) {
        this.protectSkipped = protectSkipped;
    }

    public @Nullable Boolean getAllowUnknownEntities() {
        return allowUnknownEntities;
    }

    public void setAllowUnknownEntities(Boolean allowUnknownEntities) {
        this.allowUnknownEntities = allowUnknownEntities;
    }

    public @Nullable Integer getApplyThreads() {
        return applyThreads;
    }

    public void setApplyThreads(Integer applyThreads) {
        this.applyThreads = applyThreads;
    }

    public @Nullable Integer getSubtasks() {
        return subtasks;
    }

    public void setSubtasks(Integer subtasks) {
        this.subtasks = subtasks;
    }

    public @Nullable String getCommitScope() {
        return commitScope;
    }

    public void setCommitScope(String commitScope) {
        this.commitScope = commitScope;
    }

    public @Nullable String getOutageTimeout() {
        return outageTimeout;
    }

    public void setOutageTimeout(String outageTimeout) {
        this.outageTimeout = outageTimeout;
    }

    public @Nullable String getBacklogLimit() {
        return backlogLimit;
    }

    public void setBacklogLimit(String backlogLimit) {
        this.backlogLimit = backlogLimit;
    }

    public @Nullable String getExceptionRetention() {
        return exceptionRetention;
    }

    public void setExceptionRetention(String exceptionRetention) {
        this.exceptionRetention = exceptionRetention;
    }

    public Map<String, Object> getEntity() {
        return entity;
    }

    public void setEntity(Map<String, Object> entity) {
        this.entity = entity;
    }

    public Map<String, Object> getConstant() {
        return constant;
    }

    public void setConstant(Map<String, Object> constant) {
        this.constant = constant;
    }

    public Map<String, Object> getOnInsert() {
        return onInsert;
    }

    public void setOnInsert(Map<String, Object> onInsert) {
        this.onInsert = onInsert;
    }

    public Map<String, Object> getOnUpdate() {
        return onUpdate;
    }

    public void setOnUpdate(Map<String, Object> onUpdate) {
        this.onUpdate = onUpdate;
    }

    public Map<String, Object> getOnDelete() {
        return onDelete;
    }

    public void setOnDelete(Map<String, Object> onDelete) {
        this.onDelete = onDelete;
    }

    public @Nullable Boolean getIncludeSchemas() {
        return includeSchemas;
    }

    public void setIncludeSchemas(Boolean includeSchemas) {
        this.includeSchemas = includeSchemas;
        settings().put("includeSchemas", includeSchemas.toString());
    }

    public @Nullable Integer getTopicPartitions() {
        return topicPartitions;
    }

    public void setTopicPartitions(Integer topicPartitions) {
        this.topicPartitions = topicPartitions;
        settings().put("topicPartitions", topicPartitions.toString());
    }
}
