package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.UriPasswords;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Reads a YAML route before Camel does. It finds the mistakes that Camel would pass over, or report without their line,
 * and learns the file's passwords so that no message shows them.
 */
final class YamlReview {
    private static final Pattern NO_BREAK = Pattern.compile("[ -]*([\\w.]+:)?\\u00A0.*");
    private static final String NO_BREAK_FOUND = "there is a no-break space. Type a plain space in its place.";

    private final RouteFile file;
    private final BeanReview beans;
    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> secrets = new HashSet<>();
    private final List<String> plain = new ArrayList<>();

    /** The last in the file comes first, so that replacing one does not move the next. */
    private final Map<ScalarNode, String> respelled = new TreeMap<>(Comparator.comparing(
            node -> -node.getStartMark().map(Mark::getIndex).orElse(0)));

    YamlReview(RouteFile file, CamelContext context) {
        this.file = file;
        this.beans = new BeanReview(file, context);
    }

    /** Returns the file as Camel is to read it. */
    RouteFile run() {
        try {
            Node root = new Compose(
                            LoadSettings.builder().setAllowNonScalarKeys(true).build())
                    .composeString(file.text())
                    .orElse(null);
            if (root == null) {
                throw file.mistake(1, "the file holds no route.");
            } else if (root instanceof ScalarNode
                    || (root instanceof MappingNode map && find(map, "kind").isEmpty())) {
                throw file.mistake(
                        line(root), "a route file is a list. Begin each entry with a dash, as in \"- route:\".");
            }
            visit("", root);
        } catch (MarkedYamlEngineException e) {
            reviewPaste();
            throw explain(file, e);
        } catch (ReaderException e) {
            int line = 1
                    + (int) file.text()
                            .chars()
                            .takeWhile(c -> c != e.getCodePoint())
                            .filter(c -> c == '\n')
                            .count();
            throw file.mistake(line, "YAML does not allow the character U+%04X.".formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            throw new ConfigurationException("Cannot load " + file.path() + ": " + e.getMessage(), e);
        }
        // To mask a password that is also the name of the user, say, would give it away.
        secrets.stream()
                .filter(secret -> plain.stream().noneMatch(value -> value.contains(secret)))
                .forEach(Secrets::add);
        StringBuilder text = new StringBuilder(file.text());
        respelled.forEach(
                (node, spelling) -> text.replace(offset(node.getStartMark()), offset(node.getEndMark()), spelling));
        return new RouteFile(file.path(), text.toString());
    }

    /** What copying from a web page brings along, and the parser blames on another line or in other words. */
    private void reviewPaste() {
        file.lineWith(line -> line.startsWith("```")).ifPresent(line -> {
            throw file.mistake(line, "this is Markdown's fence around the route. Remove it.");
        });
        file.lineWith(NO_BREAK.asMatchPredicate()).ifPresent(line -> {
            throw file.mistake(line, NO_BREAK_FOUND);
        });
    }

    /** The parser's own message quotes the line, which may hold a password. */
    static ConfigurationException explain(RouteFile file, MarkedYamlEngineException failure) {
        MarkedYamlEngineException inner = Causes.of(failure).stream()
                .filter(MarkedYamlEngineException.class::isInstance)
                .map(MarkedYamlEngineException.class::cast)
                .filter(cause -> cause.getProblemMark().isPresent())
                .reduce((outer, cause) -> cause)
                .orElse(failure);
        int line = inner.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
        String problem = inner.getProblem().replaceFirst("(undefined alias|undefined tag handle) .*", "$1");
        String begun = inner.getContextMark()
                .filter(mark -> mark.getLine() + 1 != line)
                .map(mark -> " (" + inner.getContext() + " that begins on line " + (mark.getLine() + 1) + ")")
                .orElse("");
        String cause = inner.getCause() == null ? "" : ": " + Causes.root(inner);
        return file.mistake(line, problem + begun + cause + ". Check the spelling, the indentation and the quotes.");
    }

    private void visit(String name, Node node) {
        if (node instanceof ScalarNode scalar) {
            scalar(name, scalar);
        } else if (!seen.add(node)) {
            return;
        } else if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> visit(name, item));
        } else if (node instanceof MappingNode map) {
            mapping(name, map);
        }
    }

    private void mapping(String name, MappingNode map) {
        Map<String, Integer> lines = new HashMap<>();
        for (NodeTuple entry : map.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw file.mistake(line(map), "a value that begins with a brace needs quotes, as in \"{{env:NAME}}\".");
            }
            Integer first = lines.put(key.getValue(), line(key));
            if (first != null) {
                throw file.mistake(
                        line(key), key.getValue() + " is set on line " + first + " too. Remove one of them.");
            } else if (key.getValue().indexOf('\u00A0') >= 0) {
                throw file.mistake(line(key), NO_BREAK_FOUND);
            }
            visit(key.getValue(), entry.getValueNode());
            if (key.getValue().equals("parameters")
                    && entry.getValueNode() instanceof MappingNode parameters
                    && find(map, "uri")
                            .filter(uri -> uri.getValue().startsWith("bactrian:"))
                            .isPresent()) {
                parameters.getValue().forEach(this::protect);
            }
        }
        if (name.equals("beans")) {
            find(map, "type").ifPresent(type -> beans.requireClass(resolve(type), line(type), "the bean's class"));
        } else if (name.equals("properties")) {
            find(map, "driverClassName").ifPresent(type -> beans.requireClass(resolve(type), line(type), "the driver"));
            find(map, "jdbcUrl")
                    .filter(url -> find(map, "driverClassName").isEmpty())
                    .ifPresent(url -> beans.requireDriver(resolve(url), line(url)));
        }
    }

    /** Camel joins the parameters into a URI, in which some passwords would be cut, decoded or taken for placeholders. */
    private void protect(NodeTuple parameter) {
        if (parameter.getKeyNode() instanceof ScalarNode key
                && Secrets.NAME.matcher(key.getValue()).matches()
                && parameter.getValueNode() instanceof ScalarNode node
                && node.getAnchor().isEmpty()
                && line(node)
                        == node.getEndMark().map(mark -> mark.getLine() + 1).orElse(0)) {
            String value = resolve(node);
            if (value.matches("(?s)(?!RAW[({]|#bean:).*[&%{].*")
                    && !BeanReview.PLACEHOLDER.matcher(value).find()) {
                respelled.put(node, UriPasswords.spell(value));
                secrets.add(UriPasswords.spell(value));
            }
        }
    }

    /** The parser counts code points. */
    private int offset(Optional<Mark> mark) {
        return file.text().offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }

    private void scalar(String name, ScalarNode node) {
        String value = resolve(node);
        if (Secrets.NAME.matcher(name).matches()) {
            if (node.isPlain() && node.getValue().isEmpty()) {
                throw file.mistake(
                        line(node), name + " has no value. One that begins with a sign such as # or & needs quotes.");
            }
            secrets.add(value.replaceFirst("^RAW\\((.*)\\)$", "$1"));
        } else {
            plain.add(Secrets.hide(value));
        }
    }

    private String resolve(ScalarNode node) {
        return beans.resolve(node.getValue(), line(node));
    }

    private static Optional<ScalarNode> find(MappingNode map, String name) {
        return map.getValue().stream()
                .filter(entry -> entry.getKeyNode() instanceof ScalarNode key
                        && key.getValue().equals(name))
                .map(NodeTuple::getValueNode)
                .filter(ScalarNode.class::isInstance)
                .map(ScalarNode.class::cast)
                .findFirst();
    }

    private static int line(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }
}
