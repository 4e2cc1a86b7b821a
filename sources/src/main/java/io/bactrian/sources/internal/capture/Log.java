package io.bactrian.sources.internal.capture;

import io.bactrian.Change;

/** A source's log, from some position on: whole transactions, in the order of their commits. */
public interface Log extends AutoCloseable {
    /** Hears the log. */
    interface Listener {
        void change(Change change);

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
