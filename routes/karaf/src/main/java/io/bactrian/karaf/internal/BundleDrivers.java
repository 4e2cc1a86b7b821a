package io.bactrian.karaf.internal;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ServiceLoader;

/**
 * Keeps the bundle's drivers registered. {@link DriverManager} looks for drivers once in a JVM's life, perhaps before
 * this bundle came, and would hold on to a bundle that has gone.
 */
final class BundleDrivers implements AutoCloseable {
    private static final ClassLoader BUNDLE = BundleDrivers.class.getClassLoader();

    BundleDrivers() {
        for (Driver driver : ServiceLoader.load(Driver.class, BUNDLE)) {
            try {
                DriverManager.registerDriver(driver);
            } catch (SQLException e) {
                throw new IllegalStateException(
                        "Cannot register " + driver.getClass().getName(), e);
            }
        }
    }

    @Override
    public void close() {
        for (Driver driver : DriverManager.drivers().toList()) {
            try {
                if (BUNDLE.equals(driver.getClass().getClassLoader())) {
                    DriverManager.deregisterDriver(driver);
                }
            } catch (SQLException e) {
                throw new IllegalStateException(
                        "Cannot deregister " + driver.getClass().getName(), e);
            }
        }
    }
}
