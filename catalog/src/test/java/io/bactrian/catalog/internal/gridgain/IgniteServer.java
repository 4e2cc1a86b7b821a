package io.bactrian.catalog.internal.gridgain;

import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.ClientConnectorConfiguration;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.isolated.IsolatedDiscoverySpi;

/** One Apache Ignite node in this JVM, on the loopback interface, which looks for no other. */
final class IgniteServer {
    static final DataSource DATA_SOURCE = start();

    private IgniteServer() {}

    private static DataSource start() {
        System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
        int port = freePort();
        Ignition.start(new IgniteConfiguration()
                .setLocalHost("127.0.0.1")
                .setWorkDirectory(Path.of("target", "ignite").toAbsolutePath().toString())
                .setGridLogger(new NullLogger())
                .setConnectorConfiguration(null)
                .setDiscoverySpi(new IsolatedDiscoverySpi())
                .setCommunicationSpi(new TcpCommunicationSpi().setLocalPort(freePort()))
                .setClientConnectorConfiguration(
                        new ClientConnectorConfiguration().setHost("127.0.0.1").setPort(port)));
        return new UrlDataSource("jdbc:ignite:thin://127.0.0.1:" + port, "", "");
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
