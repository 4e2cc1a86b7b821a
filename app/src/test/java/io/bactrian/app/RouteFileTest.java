package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every command loads its file in one way. These use remove, which ends by itself. */
class RouteFileTest {
    private static final String BEAN =
            "- beans:\n    - name: w\n      type: com.zaxxer.hikari.HikariDataSource\n      properties:\n";

    @TempDir
    Path folder;

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of("", "line 1: the file holds no route"),
                Arguments.of("```yaml\n- route:\n    id: a\n```\n", "line 1: this is Markdown's fence"),
                Arguments.of(
                        "- route:\n    id:\u00A0a\n    from:\n      uri: direct:a\n",
                        "line 2: there is a no-break space"),
                Arguments.of(
                        BEAN + "        jdbcUrl: 'jdbc:postgresql://h/db '\n",
                        "line 5: jdbcUrl begins or ends with a space"),
                Arguments.of(BEAN + "        password: hush-hush: x\n", "line 5"),
                Arguments.of(
                        "- from:\n    uri: bactrain:a\n    steps:\n      - log: a\n",
                        "no component serves bactrain:. Did you mean bactrian?"),
                Arguments.of(BEAN + "        password: 'a{{hush'\n", "line 5: {{ begins a placeholder"),
                Arguments.of(BEAN + "        username: '{{user}}'\n", "line 5: {{user}} has no value"),
                Arguments.of("route:\n  id: a\n", "line 1: a route file is a list"),
                Arguments.of("- route:\n\tid: a\n", "line 2: found character '\\t(TAB)'"),
                Arguments.of("- route:\n    id: a\n    id: b\n", "line 3: id is set on line 2 too"),
                Arguments.of("- route:\n    id: a\n    frm:\n      uri: direct:a\n", "frm"),
                Arguments.of("- route:\n    id: a\u0007\n", "line 2: YAML does not allow the character U+0007"),
                Arguments.of("- route:\n    id: \"a\n    from: x\n", "begins on line 2"),
                Arguments.of(
                        BEAN.replace("HikariD", "D") + "        username: u\n",
                        "line 3: the bean's class com.zaxxer.hikari.DataSource"),
                Arguments.of(
                        BEAN + "        jdbcUrl: jdbc:nothing://u:hush-hush@h/db\n",
                        "line 5: no driver takes the URL jdbc:nothing:"),
                Arguments.of(
                        BEAN + "        driverClassName: org.nothing.Driver\n",
                        "line 5: the driver org.nothing.Driver"),
                Arguments.of(
                        BEAN + "        password: {{env:PASSWORD}}\n",
                        "line 5: a value that begins with a brace needs quotes"),
                Arguments.of(
                        BEAN + "        password: '{{env:NOT_SET_ANYWHERE}}'\n",
                        "line 5: the environment variable of {{env:NOT_SET_ANYWHERE}}"),
                Arguments.of(BEAN + "        password: *hush-hush\n", "line 5"),
                Arguments.of(BEAN + "        password: !hush-hush\n", "line 5"),
                Arguments.of(BEAN + "        password: &hush-hush\n", "line 5"),
                Arguments.of(BEAN + "        password: #hush-hush\n", "line 5"),
                Arguments.of(BEAN + "        username: u\n", "There is no route"),
                Arguments.of("- from:\n    uri: direct:a\n    steps:\n      - log: a\n", "There is no pipeline"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsNamedWithItsLine(String text, String words) throws IOException {
        String file = Files.writeString(folder.resolve("route.yaml"), text).toString();

        assertThat(Outcome.of("remove", file).exits(2).err())
                .contains("route.yaml", words)
                .doesNotContain("hush", "\tat ");
    }

    @Test
    void aCodePageIsNotGuessed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("route.yaml"), "- route:\n    id: café\n", StandardCharsets.ISO_8859_1);

        assertThat(Outcome.of("remove", file.toString()).exits(2).err()).contains("line 2", "Save the file as UTF-8");
    }

    @Test
    void utf16IsReadByItsMark() throws IOException {
        try (Shop shop = new Shop(folder)) {
            Path file =
                    Files.writeString(folder.resolve("route.txt"), "\uFEFF" + shop.yaml(), StandardCharsets.UTF_16LE);

            assertThat(Outcome.of("remove", file.toString()).exits(0).out()).contains(shop.name);
        }
    }

    @Test
    void javaThatDoesNotCompileIsNamedWithItsLine() throws IOException {
        Path file =
                Files.writeString(folder.resolve("Bad.java"), "public class Bad {\n  int x = \"hush-hush\" + y;\n}\n");

        assertThat(Outcome.of("remove", file.toString()).exits(2).err())
                .contains("Bad.java", "line 2", "cannot find symbol")
                .doesNotContain("hush");
    }

    @Test
    void wrongUsageExitsWithTwo() {
        assertThat(Outcome.of("remove", folder.resolve("nowhere.yaml").toString())
                        .exits(2)
                        .err())
                .contains("nowhere.yaml: there is no such file");
        assertThat(Outcome.of("remove", folder.toString()).exits(2).err()).contains("it is a folder");
        assertThat(Outcome.of("run").exits(2).err()).contains("ROUTE", "bactrian run --help");
        assertThat(Outcome.of("verfy").exits(2).err()).contains("Did you mean", "verify");
        assertThat(Outcome.of().exits(2).err()).contains("Usage", "rehearse");
        assertThat(Outcome.of("verify", "x", "--delete").exits(2).err()).contains("needs --repair");
    }
}
