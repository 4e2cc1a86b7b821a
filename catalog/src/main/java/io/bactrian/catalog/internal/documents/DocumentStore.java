package io.bactrian.catalog.internal.documents;

import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.UniqueIndex;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One session's access to a database of documents, each of which has an address in its collection. It fails as a
 * {@link Session} does.
 *
 * @param <D> a document, which is never changed once it is made
 */
public interface DocumentStore<D> extends AutoCloseable {
    /**
     * Inserts a document if {@code before} is null, removes it if {@code after} is, and otherwise changes it.
     */
    record Edit<D>(
            String address, @Nullable D before, @Nullable D after) {}

    /** Describes a collection as a table of these columns; nothing if there is none. */
    Optional<Table> describe(String name, List<TableColumn> columns, List<String> key);

    void create(String name, List<String> key);

    /** See {@link Session#editor}. */
    default Optional<TableEditor> editor() {
        return Optional.empty();
    }

    /** How the rows of a table that was described become documents. */
    DocumentLayout<D> layout(Table table);

    /** What {@link DocumentLayout#read} gives for a column that was set to this value. */
    @Nullable
    Object readBack(TableColumn column, Object value);

    /** The documents that exist at these addresses. */
    Map<String, D> get(String collection, Collection<String> addresses);

    /** Reads at least the documents that hold one of these lists of values; with no columns, all. */
    void select(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, Consumer<D> found);

    /** The bytes of the documents at these addresses; 0 if the server cannot tell. */
    default long size(String collection, Collection<String> addresses) {
        return 0;
    }

    /**
     * Makes edits, of which no two have one address. An insert never replaces a document. When it fails, any of the
     * edits may have been made, but none is still under way as far as it can know.
     *
     * @param ordered whether a unique index needs them one after another
     * @return for each edit in turn, the document as it is now stored
     */
    List<@Nullable D> write(String collection, List<Edit<D>> edits, boolean ordered);

    /** The content of a document, without what the server adds. It is the same when the document is read back. */
    byte[] bytes(D document);

    D parse(String address, byte[] bytes);

    String duplicateError(Table table, UniqueIndex index);

    /** Whether writes stay hidden until {@link #commit}, and {@link #rollback} drops them. */
    default boolean transactional() {
        return false;
    }

    /** Whether {@link #write} fails if another writer has changed a document since it was read. */
    default boolean detectsLostUpdates() {
        return transactional();
    }

    default void commit() {}

    default void rollback() {}

    /** The state in the store's own transaction. Only asked of a store that has transactions. */
    default StateStore state(String pipeline) {
        throw new IllegalStateException("This target cannot hold a pipeline's state");
    }

    @Override
    default void close() {}
}
