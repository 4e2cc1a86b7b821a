package io.bactrian.catalog.internal.connection;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.spi.OutageException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says why a connection could not be had, before the product is known. */
public final class LoginFailures {
    private static final Pattern SECRET =
            Pattern.compile("(?i)(?<=password=|pwd=)[^&;\\s]+|(?<=[:/])[^:/@\\s]+(?=@[\\w\\[/(])");
    private static final ErrorClassifier ANY = ErrorClassifier.classifier().build();

    /** SQL Server: the database is missing, or the server has started and not opened it yet. */
    private static final int CANNOT_OPEN = 4060;

    private static final int MAX_DEPTH = 32;

    private LoginFailures() {}

    /** Whether the client did not accept the server's TLS certificate. */
    public static boolean distrusts(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(MAX_DEPTH)
                .anyMatch(CertificateException.class::isInstance);
    }

    public static RuntimeException failure(String target, Exception error) {
        ErrorClassifier.Signal signal =
                ANY.signal(error).orElseGet(() -> new ErrorClassifier.Signal("", 0, error.toString()));
        StringBuilder said = new StringBuilder(signal.text());
        Throwable cause = error.getCause();
        if (cause != null && cause.getMessage() != null && !signal.text().contains(cause.getMessage())) {
            said.append(" (").append(cause.getMessage()).append(')');
        }
        String text = said.toString();
        String masked = SECRET.matcher(text).replaceAll("***");
        Throwable shown = masked.equals(text) ? error : new SQLException(masked, signal.state(), signal.code());
        String message = "Cannot connect to \"" + target + "\": "
                + ErrorTranslator.text(new ErrorClassifier.Signal(signal.state(), signal.code(), masked));
        if (signal.code() == CANNOT_OPEN) {
            return new OutageException(
                    message + ". If the server is not just starting, check the database's name in the JDBC URL, and"
                            + " the user's access to it.",
                    shown);
        }
        String remedy = distrusts(error)
                ? "Add the server's certificate to the JVM's trust store. On SQL Server, trustServerCertificate=true in"
                        + " the JDBC URL accepts any certificate."
                : remedy(signal, text);
        return remedy.isEmpty()
                ? new OutageException(message, shown)
                : new ConfigurationException(message + ". " + remedy, shown);
    }

    /** Empty where waiting may help. */
    private static String remedy(ErrorClassifier.Signal signal, String text) {
        String state = signal.state();
        int code = signal.code();
        if (text.contains("No suitable driver") || text.contains("Failed to get driver") || text.contains("jdbcUrl")) {
            return "Check the JDBC URL, and put its driver on the class path.";
        } else if (state.equals("3D000") || code == 1049 || code == -30061 || code == -329) {
            return "Create the database, or correct its name in the JDBC URL.";
        } else if (state.equals("42501") || code == 1044 || code == 1130 || code == 1227) {
            return "Grant the user access to the database.";
        } else if (state.startsWith("28")
                || Set.of(1017, 1045, 4002, 18456, -951, 390100).contains(code)
                || text.contains("no password was provided")) {
            return "Check the user and the password, and that the user may connect from this host.";
        } else if (text.contains("Public Key Retrieval") || text.contains("RSA public key is not available")) {
            return "Connect with TLS, or add allowPublicKeyRetrieval=true to the JDBC URL.";
        }
        return state.matches("(42|0A|22)...") && code != 1203 && code != 1226
                ? "Check that the JDBC URL is right, and that the server is the product that was named."
                : "";
    }
}
