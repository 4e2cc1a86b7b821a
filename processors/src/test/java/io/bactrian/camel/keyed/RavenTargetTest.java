package io.bactrian.camel.keyed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.testkit.Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** RavenDB's own client, against a few of the server's HTTP calls as that client expects them. No server of RavenDB runs. */
class RavenTargetTest extends KeyedContract {
    private final Map<String, ObjectNode> documents = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String url;

    @BeforeEach
    void serve() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        url = "http://127.0.0.1:" + server.getAddress().getPort();
        server.createContext("/", this::answer);
        server.start();
        resources.addLast(() -> server.stop(0));
    }

    private synchronized void answer(HttpExchange call) throws IOException {
        ObjectNode answer = JsonValues.MAPPER.createObjectNode();
        int status = 200;
        String path = call.getRequestURI().getPath();
        if (path.endsWith("/topology")) {
            answer.put("Etag", 1)
                    .putArray("Nodes")
                    .addObject()
                    .put("Url", url)
                    .put("Database", "shop")
                    .put("ClusterTag", "A")
                    .put("ServerRole", "Member");
        } else if (path.endsWith("/bulk_docs")) {
            status = batch(body(call).get("Commands"), answer);
        } else if (path.endsWith("/docs")) {
            ArrayNode results = answer.putArray("Results");
            List<String> ids = new ArrayList<>(query(call, "id"));
            if (call.getRequestMethod().equals("POST")) {
                body(call).get("Ids").forEach(id -> ids.add(id.asText()));
            }
            ids.forEach(id -> results.add(documents.get(id)));
            query(call, "startsWith")
                    .forEach(prefix -> documents.entrySet().stream()
                            .filter(document -> document.getKey().startsWith(prefix))
                            .skip(Long.parseLong(query(call, "start").get(0)))
                            .limit(Long.parseLong(query(call, "pageSize").get(0)))
                            .forEach(document -> results.add(document.getValue())));
        }
        byte[] bytes = JsonValues.bytes(answer);
        call.sendResponseHeaders(status, bytes.length);
        call.getResponseBody().write(bytes);
        call.close();
    }

    /** A batch is one transaction, and a document cannot change its collection. */
    private int batch(JsonNode commands, ObjectNode answer) {
        for (JsonNode command : commands) {
            ObjectNode stored = documents.get(command.get("Id").asText());
            if (stored != null
                    && command.hasNonNull("Document")
                    && !collection(stored).equals(collection(command.get("Document")))) {
                answer.put("Type", "Raven.Client.Exceptions.Documents.DocumentCollectionMismatchException")
                        .put("Error", "Changing the collection is not supported");
                return 500;
            }
        }
        for (JsonNode command : commands) {
            String id = command.get("Id").asText();
            if (command.get("Type").asText().equals("PUT")) {
                store(id, (ObjectNode) command.get("Document"));
            } else {
                documents.remove(id);
            }
        }
        answer.putArray("Results");
        return 201;
    }

    private void store(String id, ObjectNode document) {
        document.withObjectProperty("@metadata").put("@id", id).put("@change-vector", "A:1");
        documents.put(id, document);
    }

    private static String collection(JsonNode document) {
        return document.at("/@metadata/@collection").asText();
    }

    private static JsonNode body(HttpExchange call) throws IOException {
        InputStream in = call.getRequestBody();
        boolean zipped = "gzip".equals(call.getRequestHeaders().getFirst("Content-Encoding"));
        return JsonValues.MAPPER.readTree(zipped ? new GZIPInputStream(in) : in);
    }

    private static List<String> query(HttpExchange call, String name) {
        return Stream.of(call.getRequestURI().getRawQuery().split("&"))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                .toList();
    }

    @Override
    protected String uri() {
        return "bactrian:ravendb:" + url + "/shop?";
    }

    @Override
    protected synchronized List<Map<String, String>> read(String table) {
        return documents.values().stream()
                .filter(document -> collection(document).equals(table))
                .map(document -> {
                    Map<String, String> row = new HashMap<>();
                    document.properties().stream()
                            .filter(field -> !field.getValue().isNull()
                                    && !field.getKey().equals("@metadata"))
                            .forEach(field -> row.put(
                                    field.getKey(),
                                    table.equals("kinds")
                                            ? field.getValue().toString()
                                            : field.getValue().asText()));
                    return row;
                })
                .toList();
    }

    @Override
    protected synchronized String provokeRefusal() {
        ObjectNode other = JsonValues.MAPPER.createObjectNode();
        other.putObject("@metadata").put("@collection", "others");
        store("refused/2", other);
        return "'b'";
    }

    @Override
    protected String refusalWords() {
        return "Changing the collection";
    }

    @Override
    protected Map<String, String> kinds() {
        return Map.of(
                "id", "9007199254740993",
                "price", "1.25",
                "yes", "true",
                "day", "\"2025-03-30\"",
                "at", "\"2025-10-26T00:30:00.000001Z\"",
                "doc", "{\"a\":[1]}");
    }

    @Test
    void keysThatDifferOnlyInCaseStayApart() {
        source = closing(Server.postgres().newDatabase());
        source.execute(
                "create table t (id text primary key)", "insert into t values ('a'), ('A'), ('é'), ('É'), ('x/')");
        route(sourceUri(""), route -> route.to(uri() + "stateStore=file:" + folder));
        eventually().until(() -> read("t").size() == 5);
    }
}
