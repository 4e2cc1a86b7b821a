package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Requirement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The console in a real Chromium. Each page that it passes is saved in target/screenshots. */
class ConsoleTest {
    private static final String MARKUP = "<img src=x><b>Bao</b>";
    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void open() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,1000",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver").toFile())
                        .build(),
                options);
    }

    private static Path program(String name) {
        return Requirement.program(name)
                .orElseThrow(() -> Requirement.missing("The console's tests need " + name + " on the PATH"));
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void leave() {
        browser.get("about:blank");
        browser.manage().logs().get(LogType.BROWSER);
    }

    @Test
    void fromAStopThroughBothRowsAndSkipToARunningEntityByKeyboard() throws Exception {
        try (Shop shop = new Shop(folder).both("create table payments(id bigint primary key, payer text, amount int)");
                Host host = new Host()) {
            shop.target.execute("insert into payments values (9007199254740993, '" + MARKUP + "', 5)");
            Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
            browser.get(rest.url());
            expect("main", "public.payments", "Running");
            shop.source.execute("insert into payments values (1, 'Amina', 1), (9007199254740993, 'Boris', 5)");
            expect(".notice.bad", "public.payments is stopped", "23505");
            save("pipelines");

            press(By.linkText("public.payments"), Keys.ENTER);
            expect(".comparison", "9007199254740993");
            expect("tr.differs", "payer", "Boris", MARKUP);
            assertThat(browser.findElements(By.cssSelector("tr.differs, main img, main b")))
                    .hasSize(1);
            save("entity");

            press(By.cssSelector("input[value=FAIL]"), Keys.ARROW_UP);
            expect("#save", "Save");
            assertThat(browser.switchTo().activeElement().getDomAttribute("value"))
                    .isEqualTo("SKIP");
            press(By.id("save"), Keys.ENTER);
            expect("main", "overrides the route");
            press(By.id("resume"), Keys.ENTER);
            expect(".heading", "Running");
            shop.expect("select payer from payments order by id", "Amina", MARKUP);

            press(By.linkText("Its exceptions"), Keys.ENTER);
            expect("tbody", "Duplicate key", "Skipped", "Stopped", "{id=9007199254740993}");
            save("exceptions");
            press(By.linkText("Compare rows"), Keys.ENTER);
            press(By.id("apply"), Keys.ENTER);
            expect("dialog", "Apply?");
            save("exception");
            press(By.id("confirm"), Keys.ENTER);
            expect(".heading", "Applied");
            shop.expect("select payer from payments order by id", "Amina", "Boris");
            assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        }
    }

    @Test
    void notificationsAreFilteredAndMarkedAndAWarningStandsByTheStrategy() throws Exception {
        try (Shop shop = new Shop(folder);
                Host host = new Host()) {
            shop.source.execute("create table t(id int primary key)");
            shop.target.execute("create table t(id int)");
            browser.get(host.start(shop).url() + "#/entity/" + shop.name + "/public.t");
            expect(".notice.warn", "UPSERT cannot take effect");
            press(By.id("pause"), Keys.SPACE);
            expect(".heading", "Paused");

            press(By.partialLinkText("Notifications"), Keys.ENTER);
            expect(".feed", "Entity public.t paused", "No enforced key");
            expect("nav .count", "2");
            press(By.cssSelector(".feed button"), Keys.ENTER);
            expect("nav .count", "1");
            save("notifications");
            press(By.id("filter-level"), "E");
            expect("main", "No notification matches");
            browser.navigate().refresh();
            expect("nav .count", "1");
            press(By.id("read-all"), Keys.ENTER);
            Shop.eventually()
                    .until(() ->
                            browser.findElements(By.cssSelector("nav .count")).isEmpty());

            press(By.linkText("Catalog"), Keys.ENTER);
            expect("tbody", "PostgreSQL", "Supported");
            save("catalog");
            host.close();
            expect("#bar", "does not answer");
        }
    }

    @Test
    void asksForTheTokenAndHidesAStrategyThatCannotApply() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key)");
                Host host = new Host().set("bactrian.api.token", "open-sesame")) {
            browser.get(host.load(shop, "route.yaml", shop.yaml("product: " + AppendOnly.ID))
                    .url());
            press(By.name("token"), "open-barley" + Keys.ENTER);
            expect("main", "That token was refused");
            press(By.name("token"), "open-sesame" + Keys.ENTER);
            expect("tbody", "does not apply");

            press(By.linkText("public.t"), Keys.ENTER);

            expect("main", "Counts");
            assertThat(browser.findElement(By.tagName("main")).getText()).doesNotContain("On duplicate key");
        }
    }

    private static void expect(String selector, String... words) {
        Shop.eventually()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(
                                browser.findElement(By.cssSelector(selector)).getText())
                        .contains(words));
    }

    private static void press(By element, CharSequence keys) {
        Shop.eventually()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> browser.findElement(element).sendKeys(keys));
    }

    private static void save(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }
}
