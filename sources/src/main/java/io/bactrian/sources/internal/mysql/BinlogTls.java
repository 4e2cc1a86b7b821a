package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** TLS for the binlog's connection, as {@code databaseSslMode} and the key stores say. The client checks the host name. */
final class BinlogTls implements SSLSocketFactory {
    private final MySqlConnector connector;

    BinlogTls(MySqlConnector connector) {
        this.connector = connector;
    }

    @Override
    public SSLSocket createSocket(Socket socket) throws SocketException {
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store("keystore"), password("keystore"));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store("truststore"));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keys.getKeyManagers(),
                    connector.sslMode().startsWith("VERIFY")
                            ? trust.getTrustManagers()
                            : new TrustManager[] {new Unverified()},
                    null);
            return (SSLSocket)
                    context.getSocketFactory().createSocket(socket, connector.host(), connector.port(), true);
        } catch (GeneralSecurityException | IOException e) {
            SocketException failure = new SocketException("cannot set up TLS: " + e.getMessage());
            failure.initCause(e);
            throw failure;
        }
    }

    private @Nullable KeyStore store(String name) throws GeneralSecurityException, IOException {
        String file = connector.config().getString("database.ssl." + name);
        return file == null ? null : KeyStore.getInstance(Path.of(file).toFile(), password(name));
    }

    private char[] password(String store) {
        return connector
                .config()
                .getString("database.ssl." + store + ".password", "")
                .toCharArray();
    }

    /** MySQL's modes {@code preferred} and {@code required} encrypt, and take any certificate. */
    private static final class Unverified implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
