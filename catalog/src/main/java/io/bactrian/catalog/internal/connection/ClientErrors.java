package io.bactrian.catalog.internal.connection;

import io.bactrian.internal.Values;
import org.jspecify.annotations.Nullable;

/** Reads the errors of a client library that need not be on the class path. */
public final class ClientErrors {
    private ClientErrors() {}

    /** Whether an object's class has this name, or extends one that has. */
    public static boolean is(Object object, String className) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }

    /** A client's message, on one line and of bounded length. */
    public static String text(@Nullable String message) {
        String line = Values.oneLine(String.valueOf(message).strip().replaceAll("\\s*\\R\\s*", " "));
        return line.length() > 1000 ? line.substring(0, 1000) + "..." : line;
    }

    /** Calls a public getter. */
    public static Object get(Object object, String getter) {
        try {
            return object.getClass().getMethod(getter).invoke(object);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of " + object.getClass().getName() + " has no " + getter, e);
        }
    }
}
