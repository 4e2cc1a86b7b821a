package io.bactrian.app.internal.api;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server of one Camel context. */
public final class ApiServer {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
    private static final Map<CamelContext, ApiServer> RUNNING = new ConcurrentHashMap<>();

    private final CamelContext context;
    private final HttpServer server;
    private final Guard guard;
    private final Monitor monitor;
    private final Router router = new Router();
    private final ClientTimeouts timeouts = new ClientTimeouts();
    private final CallLimit working = new CallLimit(16);

    /** Each exchange has a thread, so that none waits for another's client. The timeouts and the limit bound their number. */
    private final ExecutorService threads = Executors.newCachedThreadPool(ApiServer::daemon);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(ApiServer::daemon);

    private ApiServer(CamelContext context, HttpServer server, Guard guard) {
        this.context = context;
        this.server = server;
        this.guard = guard;
        Directory directory = new Directory(context);
        Monitor watching = new Monitor(context);
        this.monitor = watching;
        new PipelineCalls(directory).register(router);
        new ExceptionCalls(directory).register(router);
        router.on(
                "GET",
                "/api/pipelines/{pipeline}/rate",
                call -> Reply.json(watching.rates(directory.pipeline(call).name())));
        router.on(
                "GET",
                "/api/catalog",
                call -> Reply.json(call.page(Catalog.load().entries(), CatalogEntry::id)));
        router.on("GET", "/metrics", call -> watching.scrape());
        Probes.register(router, context);
        Assets.register(router);
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "bactrian-api");
        thread.setDaemon(true);
        return thread;
    }

    /** Each as a method, a space and a path. */
    List<String> calls() {
        return router.calls();
    }

    public static Optional<ApiServer> of(CamelContext context) {
        return Optional.ofNullable(RUNNING.get(context));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // dropping a client cannot fail
    static void start(CamelContext context, ApiSettings settings) {
        HttpServer server;
        try {
            server = HttpServer.create(settings.address(), 0);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot serve the API on " + settings.address().getHostString() + ", port "
                            + settings.address().getPort() + ": " + e.getMessage() + ". Choose another with --port or "
                            + ApiSettings.PORT + ".",
                    e);
        }
        ApiServer api = new ApiServer(context, server, new Guard(settings.token()));
        server.createContext("/", api::handle);
        server.setExecutor(api::accept);
        api.clock.scheduleWithFixedDelay(api.timeouts::dropStalled, 1, 1, TimeUnit.SECONDS);
        server.start();
        api.monitor.start();
        RUNNING.put(context, api);
        LOG.info("The console is at {}, and REST under /api.", api.url());
    }

    public String url() {
        InetAddress address = server.getAddress().getAddress();
        String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/";
    }

    void stop() {
        RUNNING.remove(context);
        server.stop(0);
        monitor.close();
        clock.shutdownNow();
        threads.shutdownNow();
    }

    /** The server reads the request's head in this task, and then calls {@link #handle}. */
    private void accept(Runnable exchange) {
        threads.execute(() -> {
            timeouts.begin();
            try {
                exchange.run();
            } finally {
                timeouts.end();
            }
        });
    }

    /** If it throws, the server closes the connection. */
    private void handle(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(Call.LARGEST_BODY + 1);
        timeouts.end();
        try {
            answer(exchange, body).send(exchange, timeouts);
        } catch (RuntimeException | Error e) {
            LOG.error("Cannot finish the answer to {}", exchange.getRequestURI().getRawPath(), e);
            throw new IOException(e);
        }
    }

    /** A probe waits for no other call. */
    private Reply route(HttpExchange exchange, byte[] body) {
        if (exchange.getRequestURI().getRawPath().startsWith(Probes.PATH)) {
            return router.route(exchange, body);
        }
        working.take();
        try {
            return router.route(exchange, body);
        } finally {
            working.giveBack();
        }
    }

    private Reply answer(HttpExchange exchange, byte[] body) {
        try {
            guard.check(exchange);
            return route(exchange, body);
        } catch (Problem e) {
            return Reply.problem(e.status(), e);
        } catch (NoSuchElementException e) {
            return Reply.problem(Status.NOT_FOUND, e);
        } catch (ForbiddenException | RefusalException e) {
            return Reply.problem(Status.CONFLICT, e);
        } catch (OutageException | ConfigurationException e) {
            return Reply.problem(Status.UNAVAILABLE, e);
        } catch (RuntimeException e) {
            LOG.error(
                    "Cannot answer {} {}",
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getRawPath(),
                    e);
            return Reply.problem(
                    Status.INTERNAL_ERROR, new IllegalStateException("The call failed. The log has the cause."));
        }
    }
}
