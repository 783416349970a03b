package dev.lockweave.monitoring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.monitoring.TestStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyDisagreementTest {
  private static final List<String> NAMES = List.of("order", "site");
  private static final List<String> NOT_LOADED = null;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key: order.id                     | key: '#p0?.getId()'
          key: order.id                     | key: "args[0]['id']"
          key: '#a0.id()'                   | key: '#order . id'
          key: "T(a.B).of(site) + 'x'"      | key: 'a.B.of(args[1])+"x"'
          each: [order, site]               | each: [site, order]
          key: order, type: fair            | key: order, type: write
          key: order, wait: 1s, lease: 5s   | key: order, mode: observe
          key: order                        | key: site, mode: off
          """)
  void theSameKeyInOtherWordsIsNoDisagreement(String one, String other) {
    assertThat(among(node(one, NAMES), node(other, NAMES))).isEmpty();
    assertThat(among(node(one, NAMES), node(other, NOT_LOADED))).isEmpty();
    assertThat(among(node(one, NOT_LOADED), node(other, NOT_LOADED))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key: order                        | key: site
          key: order                        | each: order
          key: order.id                     | key: order.number
          key: '#p0'                        | key: 'args[1]'
          key: order                        | wait: 1s
          key: [order, site]                | key: [site, order]
          key: [order, site]                | each: [order, site]
          key: "order + 'a b'"              | key: "order + 'ab'"
          key: order                        | key: order, type: read
          type: semaphore, permits: 2       | type: semaphore, permits: 3
          type: dedupe, window: 1s          | type: dedupe, window: 1s, key: order
          """)
  void anotherKeyOrLockTypeIsADisagreementEvenBeforeAnyClassHasLoaded(String one, String other) {
    assertThat(among(node(one, NAMES), node(other, NAMES))).containsExactly("stock");
    assertThat(among(node(one, NOT_LOADED), node(other, NAMES))).containsExactly("stock");
    assertThat(among(node(one, NOT_LOADED), node(other, NOT_LOADED))).containsExactly("stock");
  }

  @Test
  void argumentsAreComparedByPositionNotByName() {
    NodeStatus before = node("key: order", NAMES);

    assertThat(among(before, node("key: purchase", List.of("purchase", "site")))).isEmpty();
    assertThat(among(before, node("key: purchase", NOT_LOADED))).isEmpty();
    assertThat(among(before, node("key: order", List.of("site", "order"))))
        .containsExactly("stock");
  }

  @Test
  void anotherPrefixOrNameForTheSameMethodIsADisagreement() {
    NodeStatus usual = file("rules: [{method: a.B#c, name: stock}]");

    assertThat(among(usual, file("prefix: other\nrules: [{method: a.B#c, name: stock}]")))
        .containsExactly("stock");
    assertThat(among(usual, file("rules: [{method: a.B#c, name: store}]")))
        .containsExactly("stock");
    assertThat(among(usual, file("prefix: ''\nrules: [{method: a.B#c, name: 'lockweave:stock'}]")))
        .isEmpty();
  }

  @Test
  void aFurtherRuleIsNoDisagreementAndDoesNotHideOne() {
    NodeStatus two =
        file("rules: [{method: a.B#c, name: stock}, {method: a.B#c, name: site, key: site}]");

    assertThat(among(two, file("rules: [{method: a.B#c, name: stock}]"))).isEmpty();
    assertThat(
            among(
                two,
                file(
                    "rules: [{method: a.B#c, name: stock}, {method: a.B#c, name: site, key:"
                        + " order}]")))
        .containsExactly("site");
  }

  @Test
  void separateApplicationsAreComparedOnlyByTheFormOfAKeyThatTheyShare() {
    NodeStatus shop = file("rules: [{method: a.Shop#sell, name: stock, key: order}]");

    assertThat(among(shop, file("rules: [{method: a.Depot#fill, name: stock, key: site.sku}]")))
        .isEmpty();
    assertThat(among(shop, file("prefix: depot\nrules: [{method: a.Depot#fill, name: stock}]")))
        .isEmpty();
    assertThat(among(shop, file("rules: [{method: a.Depot#fill, name: stock}]")))
        .containsExactly("stock");
  }

  @Test
  void theUserCountsOnlyWhereAKeyHasIt() {
    String rules =
        "rules: [{method: a.B#c, name: mine, key: user}, {method: a.B#d, name: plain}, {method:"
            + " a.B#e, name: digest, type: dedupe, window: 1s}]";

    assertThat(among(file("user: a.U.id()\n" + rules), file("user: a.U.name()\n" + rules)))
        .containsExactly("digest", "mine");
  }

  @Test
  void aNodeReportsOnlyTheDisagreementsThatInvolveIt() {
    NodeStatus one = node("key: order", NAMES);
    NodeStatus bystander = file("rules: [{method: a.Other#job}]");
    List<NodeStatus> nodes =
        List.of(node("key: site", NAMES), node("key: site", NAMES), one, bystander);

    assertThat(KeyDisagreement.with(bystander, nodes)).isEmpty();
    assertThat(KeyDisagreement.with(one, nodes))
        .singleElement()
        .asString()
        .endsWith(
            "pid 1 on host has lockweave:stock:<order> (exclusive); pid 1 on host and 1 more have"
                + " lockweave:stock:<site> (exclusive).");
  }

  private static NodeStatus node(String fields, List<String> arguments) {
    return new NodeStatus(
        "id", TestStatus.of("rules: [{method: a.B#c, name: stock, " + fields + "}]", arguments));
  }

  private static NodeStatus file(String yaml) {
    return new NodeStatus("id", TestStatus.of(yaml, NAMES));
  }

  private static List<String> among(NodeStatus... nodes) {
    return KeyDisagreement.among(List.of(nodes)).stream().map(each -> each.lock).toList();
  }
}
