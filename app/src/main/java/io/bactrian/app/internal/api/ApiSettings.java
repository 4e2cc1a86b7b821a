package io.bactrian.app.internal.api;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.Spelling;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * The {@code bactrian.api.*} properties.
 *
 * @param token what callers have to present; null only on a loopback address
 */
public record ApiSettings(
        InetSocketAddress address, @Nullable String token) {
    public static final String ENABLED = "bactrian.api.enabled";
    public static final String HOST = "bactrian.api.host";
    public static final String PORT = "bactrian.api.port";
    public static final String TOKEN = "bactrian.api.token";
    public static final String TOKEN_VARIABLE = "BACTRIAN_TOKEN";

    /** Nothing unless the API is switched on. */
    static Optional<ApiSettings> read(CamelContext context) {
        if (Spelling.choice(ENABLED, property(context, ENABLED).orElse("false"), List.of("true", "false"))
                .equals("false")) {
            return Optional.empty();
        }
        String host = property(context, HOST).orElse("127.0.0.1");
        String port = property(context, PORT).orElse("8080");
        String token = property(context, TOKEN)
                .or(ApiSettings::environmentToken)
                .map(ApiSettings::checked)
                .orElse(null);
        if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > 65_535) {
            throw new ConfigurationException(
                    "The API's port must be a number from 0 to 65535, and is " + Values.oneLine(port) + ".");
        }
        try {
            InetAddress address = InetAddress.getByName(host);
            if (token == null && !address.isLoopbackAddress()) {
                throw new ConfigurationException(
                        "Cannot serve the API on " + host + " without a token, since anyone who reaches it"
                                + " could read rows and change strategies. Set " + TOKEN_VARIABLE + " or " + TOKEN
                                + ", or use 127.0.0.1.");
            }
            return Optional.of(new ApiSettings(new InetSocketAddress(address, Integer.parseInt(port)), token));
        } catch (UnknownHostException e) {
            throw new ConfigurationException(
                    "Cannot serve the API on " + Values.oneLine(host) + ": the name is unknown. Check " + HOST + ".",
                    e);
        }
    }

    public static Optional<String> environmentToken() {
        return Optional.ofNullable(System.getenv(TOKEN_VARIABLE))
                .map(String::strip)
                .filter(token -> !token.isEmpty());
    }

    /** The token, if a header can carry it. */
    public static String checked(String token) {
        if (!token.matches("\\p{Graph}+")) {
            throw new ConfigurationException("The API's token may hold only ASCII letters, digits and punctuation.");
        }
        return token;
    }

    private static Optional<String> property(CamelContext context, String name) {
        return context.getPropertiesComponent()
                .resolveProperty(name)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
