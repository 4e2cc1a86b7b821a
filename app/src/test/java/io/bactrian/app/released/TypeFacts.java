package io.bactrian.app.released;

import static java.lang.reflect.Modifier.isAbstract;
import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isProtected;
import static java.lang.reflect.Modifier.isPublic;
import static java.lang.reflect.Modifier.isStatic;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a program can do with a type, in the form of {@link Surface}. A member may move up into a supertype. */
final class TypeFacts {
    private final List<String> facts = new ArrayList<>();
    private final Class<?> type;
    private final boolean extensible;

    private TypeFacts(Class<?> type) {
        this.type = type;
        this.extensible = !isFinal(type.getModifiers())
                && !type.isSealed()
                && (type.isInterface()
                        || Stream.of(type.getDeclaredConstructors()).anyMatch(TypeFacts::isVisible));
    }

    /** None if no program can see it. */
    static List<String> of(Class<?> type) throws IllegalAccessException {
        for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
            if (!isPublic(outer.getModifiers()) && !isProtected(outer.getModifiers())) {
                return List.of();
            }
        }
        TypeFacts found = new TypeFacts(type);
        found.declaration();
        found.constructors();
        found.fields();
        found.methods();
        return found.facts;
    }

    private void declaration() {
        facts.add((type.isInterface() ? "interface" : "class") + list("<", type.getTypeParameters(), ">"));
        if (extensible) {
            facts.add("can be extended");
        }
        supertypes(type)
                .filter(each -> each != type && each != Object.class && isPublic(each.getModifiers()))
                .filter(each -> !each.getName().contains(".internal."))
                .forEach(each -> facts.add("is a " + each.getName()));
    }

    private void constructors() {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (isVisible(constructor)) {
                member(constructor, "new" + parameters(constructor));
                if (!isAbstract(type.getModifiers())) {
                    facts.add("can be made");
                }
            }
        }
    }

    private void fields() throws IllegalAccessException {
        for (Field field : supertypes(type)
                .filter(TypeFacts::isOurs)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(TypeFacts::isVisible)
                .toList()) {
            // Compilers copy such a value into the programs that use it.
            boolean constant = isStatic(field.getModifiers())
                    && isPublic(field.getModifiers())
                    && isFinal(field.getModifiers())
                    && (field.getType().isPrimitive() || field.getType() == String.class);
            member(
                    field,
                    field.getName() + ": " + name(field.getGenericType()) + (constant ? " = " + field.get(null) : ""));
        }
    }

    private void methods() {
        Stream<Method> inheritable = supertypes(type)
                .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                .filter(method -> isProtected(method.getModifiers()));
        List<String> seen = new ArrayList<>();
        Stream.concat(Stream.of(type.getMethods()), inheritable)
                .filter(method -> !method.isSynthetic() && isOurs(method.getDeclaringClass()))
                .filter(method ->
                        !method.toString().matches(".*\\.(toString\\(|hashCode\\(|equals\\(java.lang.Object)\\)"))
                .forEach(method -> {
                    String call = method.getName() + parameters(method);
                    if (seen.contains(call)) {
                        return; // overridden
                    }
                    seen.add(call);
                    member(method, call + ": " + name(method.getGenericReturnType()));
                    int modifiers = method.getModifiers();
                    if (extensible && !isStatic(modifiers) && !isFinal(modifiers)) {
                        facts.add("can override " + call);
                    }
                    if (extensible && isAbstract(modifiers)) {
                        facts.add("requires " + call);
                    }
                });
    }

    /** What is public is also promised as protected, so that making a member public breaks nothing. */
    private void member(Member member, String text) {
        String full = (isStatic(member.getModifiers()) ? "static " : "") + text;
        if (isPublic(member.getModifiers())) {
            facts.add("public " + full);
        }
        if (extensible && !type.isInterface()) {
            facts.add("protected " + full);
        }
    }

    private static String parameters(Executable executable) {
        String list = list("(", executable.getGenericParameterTypes(), executable.isVarArgs() ? "...)" : ")");
        Type[] checked = Stream.of(executable.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .toArray(Type[]::new);
        return (list.isEmpty() ? "()" : list) + list(" throws ", checked, "");
    }

    private static String list(String open, Type[] types, String close) {
        return types.length == 0
                ? ""
                : Stream.of(types).map(TypeFacts::name).collect(Collectors.joining(", ", open, close));
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])", "");
    }

    /** The type itself first. */
    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.of(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .filter(Objects::nonNull)
                        .flatMap(TypeFacts::supertypes));
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("io.bactrian.");
    }

    private static boolean isVisible(Member member) {
        return !member.isSynthetic() && (isPublic(member.getModifiers()) || isProtected(member.getModifiers()));
    }
}
