package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.internal.source.UndecodableException;

/** A source's log, from some position on: whole transactions, in the order of their commits. */
public interface Log extends AutoCloseable {
    /** Hears the log. */
    interface Listener {
        void change(Change change);

        /** A change of an entity cannot be decoded, and is left out. See {@code Feed#undecodable}. */
        default void undecodable(String entity, String reason) {
            throw new UndecodableException(reason, null);
        }

        /** The changes since the last call make up whole transactions, and the log can be read on from this position. */
        void end(String position);
    }

    /** Delivers what has come, after a short wait if nothing has. Returns whether the log gave any sign of life. */
    boolean poll(Listener listener);

    /** Lets the source release its log up to a position. */
    void acknowledge(String position);

    @Override
    void close();
}
