package io.bactrian.catalog.jdbc;

import java.sql.SQLException;
import java.util.List;

/**
 * A product's two-phase commit. A branch is known by its name and a scope of hex digits, which tells this database's
 * branches from the others on the server.
 */
public interface Branches {
    void begin(String branch, String scope) throws SQLException;

    void prepare(String branch, String scope) throws SQLException;

    /** Commits or rolls back the branch that is under way, and not prepared. */
    void end(String branch, String scope, boolean commit) throws SQLException;

    /**
     * Commits or rolls back a prepared branch.
     *
     * @return false if the server does not know it
     */
    boolean finish(String branch, String scope, boolean commit) throws SQLException;

    List<String> prepared(String scope) throws SQLException;
}
