package io.bactrian.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md, and the edge of the API. */
class ArchitectureTest {
    private static final String[] CORE = {"io.bactrian", "io.bactrian.spi", "io.bactrian.internal.."};

    private static final String TESTS = ArchitectureTest.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains(TESTS))
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.bactrian");

    @Test
    void theCoreKnowsNoCamelNoDebeziumAndNoDriver() {
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(Stream.of(CORE), Stream.of("java..", "org.slf4j", "org.jspecify.."))
                        .toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void orderingKnowsNothingOfTables() {
        classes()
                .that()
                .resideInAPackage("io.bactrian.internal.order")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.bactrian.internal.order", "java.lang..", "java.util..", "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void theCatalogKnowsNoCamelAndNoDebezium() {
        noClasses()
                .that()
                .resideInAPackage("io.bactrian.catalog..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel..", "io.debezium..", "io.bactrian.camel..", "io.bactrian.app..")
                .check(CLASSES);
    }

    @Test
    void theSourcesKnowNoCamel() {
        noClasses()
                .that()
                .resideInAPackage("io.bactrian.sources..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel..", "io.bactrian.camel..", "io.bactrian.app..")
                .check(CLASSES);
    }

    /** The API's packages are left out: they are released, so their classes cannot move. */
    @Test
    void internalPackagesFormNoCycle() {
        SliceAssignment internalPackages = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return isInternal(type) ? SliceIdentifier.of(type.getPackageName()) : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the internal packages";
            }
        };
        slices().assignedFrom(internalPackages).should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(Collectors.groupingBy(JavaClass::getSimpleName))
                        .values())
                .filteredOn(namesakes -> namesakes.size() > 1)
                .isEmpty();
    }

    @Test
    void noTargetHasStrategyLogicOfItsOwn() {
        noClasses()
                .that()
                .resideInAPackage("io.bactrian.catalog..")
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName("io.bactrian.InsertConflictStrategy")
                .check(CLASSES);
    }

    @Test
    void theApiIsFivePackagesAndShowsNoInternalType() {
        List<JavaClass> api = CLASSES.stream()
                .filter(type -> isVisible(type) && isVisible(outermost(type)))
                .filter(type -> !isInternal(type) && !type.getPackageName().equals("io.bactrian.app"))
                .toList();
        assertThat(api.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrder(
                        "io.bactrian",
                        "io.bactrian.spi",
                        "io.bactrian.catalog",
                        "io.bactrian.catalog.jdbc",
                        "io.bactrian.camel");
        assertThat(api.stream()
                        .flatMap(type -> type.getCodeUnits().stream())
                        .filter(ArchitectureTest::isVisible)
                        .filter(unit -> unit.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal))
                        .map(unit -> unit.getFullName()))
                .isEmpty();
    }

    private static JavaClass outermost(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::outermost).orElse(type);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().matches("io\\.bactrian\\.(.*\\.)?internal(\\..*)?");
    }
}
