package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads an XML route before Camel does. It reports broken XML and missing drivers by their line, and learns the file's
 * passwords so that no message shows them.
 */
final class XmlReview extends DefaultHandler {
    private final RouteFile file;
    private final BeanReview beans;
    private final Set<String> secrets = new HashSet<>();
    private final List<String> plain = new ArrayList<>();
    private @Nullable Locator locator;
    private @Nullable Runnable urlCheck;
    private boolean namesDriver;

    XmlReview(RouteFile file, CamelContext context) {
        this.file = file;
        this.beans = new BeanReview(file, context);
    }

    /** Returns the file as Camel is to read it. */
    RouteFile run() {
        try {
            SAXParserFactory parsers = SAXParserFactory.newDefaultInstance();
            parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            parsers.newSAXParser().parse(new InputSource(new StringReader(file.text())), this);
        } catch (SAXParseException e) {
            // The parser quotes what follows an &, which may be the rest of a password.
            throw file.mistake(
                    Math.max(1, e.getLineNumber()),
                    String.valueOf(e.getMessage()).contains("entity")
                            ? "an & must be written as &amp; in XML."
                            : String.valueOf(e.getMessage()));
        } catch (SAXException | ParserConfigurationException | IOException e) {
            throw new ConfigurationException("Cannot load " + file.path() + ": " + e.getMessage(), e);
        }
        // To mask a password that is also the name of the user, say, would give it away.
        secrets.stream()
                .filter(secret -> plain.stream().noneMatch(value -> value.contains(secret)))
                .forEach(Secrets::add);
        // Camel gets the text as UTF-8, whatever the file was.
        return new RouteFile(
                file.path(), file.text().replaceFirst("^(<\\?xml[^>]*?) encoding=(\"[^\"]*\"|'[^']*')", "$1"));
    }

    @Override
    public void setDocumentLocator(Locator given) {
        locator = given;
    }

    @Override
    public void startElement(String namespace, String localName, String element, Attributes attributes) {
        int line = locator == null ? 1 : locator.getLineNumber();
        String key = Objects.toString(attributes.getValue("key"), "");
        for (int i = 0; i < attributes.getLength(); i++) {
            String value = beans.resolve(attributes.getValue(i), line);
            String name = attributes.getQName(i).equals("value") ? key : attributes.getQName(i);
            if (Secrets.NAME.matcher(name).matches()) {
                secrets.add(value);
            } else {
                plain.add(Secrets.hide(value));
            }
            if (element.equals("bean") && name.equals("type")) {
                beans.requireClass(value, line, "the bean's class");
            } else if (name.equals("driverClassName")) {
                namesDriver = true;
                beans.requireClass(value, line, "the driver");
            } else if (name.equals("jdbcUrl")) {
                urlCheck = () -> beans.requireDriver(value, line);
            }
        }
    }

    @Override
    public void endElement(String namespace, String localName, String element) {
        if (element.equals("bean")) {
            if (urlCheck != null && !namesDriver) {
                urlCheck.run();
            }
            urlCheck = null;
            namesDriver = false;
        }
    }
}
