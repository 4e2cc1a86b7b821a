package io.bactrian.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A TCP proxy on the loopback interface, with which a test breaks the network to a server. */
public final class Proxy implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Proxy.class.getName());

    private final String serverHost;
    private final int serverPort;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable String> fatalText = new AtomicReference<>();
    private volatile boolean refusing;
    private volatile long delayNanos;

    public Proxy(String serverHost, int serverPort) {
        this.serverHost = serverHost;
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start(this::accept);
    }

    public String host() {
        return listener.getInetAddress().getHostAddress();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes the connections that are open. New ones are still let through. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes the connections that are open, and each new one, until {@link #restore}. */
    public void refuse() {
        refusing = true;
        cut();
    }

    public void restore() {
        refusing = false;
    }

    /** Drops all that the open connections carry from now on, and tells neither end: a dead network. */
    public void freeze() {
        links.forEach(link -> link.frozen = true);
    }

    /** Lets each open connection's next request reach the server, and closes it in place of the answer. */
    public void loseNextAnswer() {
        links.forEach(link -> link.losing = true);
    }

    /** Lets the next request that holds this text, such as COMMIT, reach the server, and closes its connection unanswered. */
    public void loseAnswerTo(String text) {
        fatalText.set(text);
    }

    /** Whether {@link #loseAnswerTo} still waits for its request. */
    public boolean isArmed() {
        return fatalText.get() != null;
    }

    /** Holds each answer back this long, as a distant server would. */
    public void delay(Duration roundTrip) {
        delayNanos = roundTrip.toNanos();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Link link = new Link(listener.accept());
                links.add(link);
                start(link::connect);
            } catch (IOException e) {
                LOG.log(System.Logger.Level.DEBUG, "The proxy is closed", e);
            }
        }
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(java.io.Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "Cannot close a socket", e);
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean frozen;
        private volatile boolean losing;
        private volatile boolean asked;

        Link(Socket client) {
            this.client = client;
        }

        void connect() {
            try {
                if (refusing) {
                    throw new IOException("refused");
                }
                server.connect(new java.net.InetSocketAddress(InetAddress.getByName(serverHost), serverPort));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
            } catch (IOException e) {
                close();
                return;
            }
            start(() -> pump(server, client, true));
            pump(client, server, false);
        }

        private void pump(Socket from, Socket to, boolean answers) {
            byte[] buffer = new byte[64 * 1024];
            try {
                InputStream in = from.getInputStream();
                for (int count = in.read(buffer); count >= 0 && !(answers && losing); count = in.read(buffer)) {
                    if (answers) {
                        // What the server sends in one go is late once, not once for each buffer.
                        LockSupport.parkNanos(asked ? delayNanos : 0);
                        asked = false;
                    } else {
                        asked = true;
                        String text = fatalText.get();
                        if (text != null
                                && new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains(text)
                                && fatalText.getAndSet(null) != null) {
                            losing = true;
                        }
                    }
                    if (!frozen) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException e) {
                LOG.log(System.Logger.Level.DEBUG, "A connection has ended", e);
            }
            if (!frozen) {
                close();
            }
        }

        void close() {
            links.remove(this);
            closeQuietly(client);
            closeQuietly(server);
        }
    }
}
