package io.bactrian.camel;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say how a table is mapped, and how it is kept equal to the source's. */
@UriParams
abstract class TableSettings extends TargetSettings {
    @UriParam(
            label = "producer",
            enums = "AUTO,FIRE,SUPPRESS",
            defaultValue = "AUTO",
            description =
                    "Which of the target table's triggers run. AUTO runs those that only the target has, and not those whose name the source's table has too.")
    private @Nullable String targetTriggers;

    @UriParam(
            label = "producer",
            enums = "AUTO,DELETE,KEEP",
            defaultValue = "AUTO",
            description =
                    "What an automatic reload does with rows that the source lacks. AUTO deletes them if only this entity has ever filled the table, and otherwise keeps them and warns.")
    private @Nullable String staleRows;

    @UriParam(
            label = "producer",
            defaultValue = "none",
            description =
                    "How often the running pipeline compares the table with the source's, such as 24h. It repairs nothing.")
    private @Nullable String verifyEvery;

    @UriParam(
            label = "producer",
            description =
                    "A column that says which row is newer. An insert under UPSERT, or an update, is written only if its value is not lower than the target's. NULL is lowest.")
    private @Nullable String versionColumn;

    @UriParam(
            label = "producer",
            enums = "INCOMING,EXISTING",
            defaultValue = "INCOMING",
            description = "Which row wins when both have the same value in versionColumn.")
    private @Nullable String onEqualVersion;

    @UriParam(
            label = "producer",
            enums = "KEEP,LOWER,UPPER,SNAKE",
            defaultValue = "KEEP",
            description = "The target's spelling of table and column names. Two names that become one are refused.")
    private @Nullable String names;

    @UriParam(
            label = "producer",
            description =
                    "A Simple predicate, whose body is the row. Only rows that match are kept: one that leaves is deleted, and one that enters is inserted.")
    private @Nullable String where;

    @UriParam(
            label = "producer",
            enums = "FAIL,NULL",
            defaultValue = "FAIL",
            description =
                    "What happens to a zero date, or another date that the target has no value for. NULL is counted.")
    private @Nullable String invalidDates;

    @UriParam(
            label = "producer",
            defaultValue = "ISO",
            description = "How text is read into a date or timestamp column: ISO, or a pattern such as dd.MM.yyyy.")
    private @Nullable String dateFormat;

    @UriParam(
            label = "producer",
            prefix = "rename.",
            multiValue = true,
            description = "The target's name for one column of the source. Its key and type go with it.")
    private Map<String, Object> rename = new LinkedHashMap<>();

    /** These options as a route spells them, with null for those that are not set. */
    Map<String, @Nullable Object> tableOptions() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        all.put("targetTriggers", targetTriggers);
        all.put("staleRows", staleRows);
        all.put("verifyEvery", verifyEvery);
        all.put("versionColumn", versionColumn);
        all.put("onEqualVersion", onEqualVersion);
        all.put("names", names);
        all.put("where", where);
        all.put("invalidDates", invalidDates);
        all.put("dateFormat", dateFormat);
        return all;
    }

    public @Nullable String getTargetTriggers() {
        return targetTriggers;
    }

    public void setTargetTriggers(String targetTriggers) {
        this.targetTriggers = targetTriggers;
    }

    public @Nullable String getStaleRows() {
        return staleRows;
    }

    public void setStaleRows(String staleRows) {
        this.staleRows = staleRows;
    }

    public @Nullable String getVerifyEvery() {
        return verifyEvery;
    }

    public void setVerifyEvery(String verifyEvery) {
        this.verifyEvery = verifyEvery;
    }

    public @Nullable String getVersionColumn() {
        return versionColumn;
    }

    public void setVersionColumn(String versionColumn) {
        this.versionColumn = versionColumn;
    }

    public @Nullable String getOnEqualVersion() {
        return onEqualVersion;
    }

    public void setOnEqualVersion(String onEqualVersion) {
        this.onEqualVersion = onEqualVersion;
    }

    public @Nullable String getNames() {
        return names;
    }

    public void setNames(String names) {
        this.names = names;
    }

    public @Nullable String getWhere() {
        return where;
    }

    public void setWhere(String where) {
        this.where = where;
    }

    public @Nullable String getInvalidDates() {
        return invalidDates;
    }

    public void setInvalidDates(String invalidDates) {
        this.invalidDates = invalidDates;
    }

    public @Nullable String getDateFormat() {
        return dateFormat;
    }

    public void setDateFormat(String dateFormat) {
        this.dateFormat = dateFormat;
    }

    public Map<String, Object> getRename() {
        return rename;
    }

    public void setRename(Map<String, Object> rename) {
        this.rename = rename;
    }
}
