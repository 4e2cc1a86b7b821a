package io.bactrian.catalog.internal.ibmi;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.db2.Db2Parts;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;

/** Db2 for IBM i 7.3 and later, through JTOpen. Its tables must be journaled. */
public final class IbmI extends AbstractDialect {
    public IbmI() {
        super(
                CatalogEntry.sql(
                        "ibm-i", "IBM i", "Refuses a duplicate with SQL0803.", CatalogEntry.Evidence.DOCUMENTATION),
                Db2Parts.errors().build(),
                Db2Parts.syntax("rrn").overriding("overriding system value"),
                Db2Parts.types(" ccsid 1208").limits(2000, 30_000));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("DB2 UDB for AS/400") || server.version().startsWith("QSQ");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "[SQL0803] Duplicate key value specified, on " + index.name() + " (SQLSTATE 23505, code -803)";
    }

    @Override
    public Codec codec() {
        return Db2Parts.codec();
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        // Where the job's dates have years of two digits, a later date can become NULL with only a warning.
        String date = "2040-01-01";
        if (!link.strings("select char(cast(cast(? as varchar(40)) as date), iso) from sysibm.sysdummy1", date)
                .contains(date)) {
            throw new ConfigurationException("Cannot write to IBM i: its date format holds only the years 1940 to 2039."
                    + " Add ;date format=iso to the JDBC URL.");
        }
        return Tuning.NONE;
    }

    @Override
    public Describer describer() {
        return Db2Parts.describer()
                .identity(
                        "select column_name from qsys2.syscolumns where table_schema = ? and table_name = ? and identity_generation = 'ALWAYS'")
                .triggerNames(
                        "select trigger_name from qsys2.systriggers where event_object_schema = ? and event_object_table = ?");
    }
}
