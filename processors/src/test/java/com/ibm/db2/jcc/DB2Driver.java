package com.ibm.db2.jcc;

/**
 * Only a name. Debezium's Db2 connector does not load without this class, and IBM's driver is under IBM's own terms. The
 * tests give the connector its connections through {@code connection.factory.class}.
 */
public final class DB2Driver {
    private DB2Driver() {}
}
