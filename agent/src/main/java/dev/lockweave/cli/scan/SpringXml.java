package dev.lockweave.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockweave.cli.application.ConfigFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The bean definitions in an application's Spring XML files, whichever of them it loads. */
final class SpringXml {
  private static final Pattern SPRING_FILE =
      Pattern.compile("springframework\\.org/schema/beans|//SPRING//DTD BEAN");
  private static final String SHORT_PROPERTIES = "http://www.springframework.org/schema/p";

  /** Ends the search where aliases or parents form a circle. */
  private static final int MAX_DEPTH = 10;

  private final List<Element> elements = new ArrayList<>();
  private final Map<String, List<Element>> definitionsByName = new HashMap<>();
  private final Set<String> referencedNames = new HashSet<>();
  private final List<String> unreadable = new ArrayList<>();

  SpringXml(List<ConfigFile> files) {
    files.stream().filter(ConfigFile::isXml).forEach(this::read);
  }

  /** The files that seem to hold a schedule but could not be read, each with the reason. */
  List<String> unreadable() {
    return unreadable;
  }

  /** Every element of every file, in order. */
  List<Element> elements() {
    return elements;
  }

  private void read(ConfigFile file) {
    String text = "";
    try {
      byte[] bytes = file.bytes();
      text = new String(bytes, ISO_8859_1);
      if (SPRING_FILE.matcher(text).find()) {
        NodeList all = parser().parse(new ByteArrayInputStream(bytes)).getElementsByTagName("*");
        for (int i = 0, count = all.getLength(); i < count; i++) {
          add((Element) all.item(i));
        }
      }
    } catch (IOException | SAXException | ParserConfigurationException broken) {
      if (text.contains("schedul")) {
        unreadable.add(file.path + " is not valid XML: " + broken.getMessage());
      }
    }
  }

  /** It reads no DTD or entity from outside the file, and prints nothing. */
  private static DocumentBuilder parser() throws ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
    factory.setNamespaceAware(true);
    factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
    DocumentBuilder parser = factory.newDocumentBuilder();
    parser.setEntityResolver((publicId, systemId) -> new InputSource(new StringReader("")));
    parser.setErrorHandler(new DefaultHandler());
    return parser;
  }

  private void add(Element element) {
    elements.add(element);
    for (String name : namesOf(element)) {
      definitionsByName.computeIfAbsent(name, first -> new ArrayList<>()).add(element);
    }
    NamedNodeMap attributes = element.getAttributes();
    for (int i = 0; i < attributes.getLength(); i++) {
      Node attribute = attributes.item(i);
      if (is(element, "ref") || attribute.getNodeName().endsWith("ref")) {
        referencedNames.add(attribute.getNodeValue());
      }
    }
  }

  private static List<String> namesOf(Element element) {
    String names =
        is(element, "bean")
            ? element.getAttribute("id") + " " + element.getAttribute("name")
            : is(element, "alias") ? element.getAttribute("alias") : "";
    return names.trim().isEmpty()
        ? Collections.emptyList()
        : Arrays.asList(names.trim().split("[,; ]+"));
  }

  static boolean is(Node node, String localName) {
    return localName.equals(node.getLocalName());
  }

  /** Whether another bean is given this one: as an inner bean, by name, or by autowiring. */
  boolean isUsed(Element bean) {
    return !is(bean.getParentNode(), "beans")
        || namesOf(bean).stream().anyMatch(referencedNames::contains)
        || elements.stream()
            .anyMatch(
                other ->
                    other.getAttribute("autowire").startsWith("by")
                        || other.getAttribute("default-autowire").startsWith("by"));
  }

  /** The definition in the same file comes first. It is empty if other files disagree. */
  Optional<Element> bean(String name, Element from) {
    String wanted = name;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      List<Element> all = definitionsByName.getOrDefault(wanted, Collections.emptyList());
      List<Element> near =
          all.stream()
              .filter(one -> one.getOwnerDocument().equals(from.getOwnerDocument()))
              .collect(Collectors.toList());
      List<Element> candidates = near.isEmpty() ? all : near;
      if (candidates.stream().map(one -> one.getAttribute("class")).distinct().count() != 1) {
        break;
      } else if (is(candidates.get(0), "bean")) {
        return Optional.of(candidates.get(0));
      }
      wanted = candidates.get(0).getAttribute("name");
    }
    return Optional.empty();
  }

  /** Empty if the bean has none, or is made by a factory method. */
  String className(Element bean) {
    return attribute(bean, "factory-method").isEmpty() ? attribute(bean, "class") : "";
  }

  /** The bean's own, or else a parent's. Empty if neither has it. */
  String attribute(Element bean, String name) {
    return withParents(bean)
        .map(one -> one.getAttribute(name).trim())
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  Optional<BeanProperty> property(Element bean, String name) {
    return withParents(bean).flatMap(one -> ownProperty(one, name)).findFirst();
  }

  /** Empty if the property is not set. */
  String text(Element bean, String property) {
    return property(bean, property).map(found -> found.text).orElse("");
  }

  private Stream<Element> withParents(Element bean) {
    List<Element> chain = new ArrayList<>(Collections.singleton(bean));
    for (int i = 0; i < chain.size() && i < MAX_DEPTH; i++) {
      bean(chain.get(i).getAttribute("parent"), chain.get(i)).ifPresent(chain::add);
    }
    return chain.stream();
  }

  private Stream<BeanProperty> ownProperty(Element bean, String name) {
    if (bean.hasAttributeNS(SHORT_PROPERTIES, name)) {
      return Stream.of(named(bean.getAttributeNS(SHORT_PROPERTIES, name), bean));
    } else if (bean.hasAttributeNS(SHORT_PROPERTIES, name + "-ref")) {
      return Stream.of(named(bean.getAttributeNS(SHORT_PROPERTIES, name + "-ref"), bean));
    }
    return children(bean).stream()
        .filter(child -> is(child, "property") && child.getAttribute("name").equals(name))
        .map(this::valueOf);
  }

  private BeanProperty valueOf(Element property) {
    for (Element child : children(property)) {
      if (is(child, "bean")) {
        return new BeanProperty(className(child), Optional.of(child));
      } else if (is(child, "ref")) {
        return named(
            child.getAttribute("bean") + child.getAttribute("local") + child.getAttribute("parent"),
            property);
      } else if (is(child, "value") && children(child).isEmpty()) {
        return named(child.getTextContent(), property);
      }
    }
    return named(property.getAttribute("value") + property.getAttribute("ref"), property);
  }

  BeanProperty named(String text, Element from) {
    return new BeanProperty(text.trim(), bean(text.trim(), from));
  }

  private static List<Element> children(Element parent) {
    List<Element> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element) {
        children.add((Element) child);
      }
    }
    return children;
  }

  /** What a property is set to. */
  static final class BeanProperty {
    /** A value, or the name of a bean. */
    final String text;

    /** The inner bean, or the one of that name, if the XML defines it. */
    final Optional<Element> bean;

    BeanProperty(String text, Optional<Element> bean) {
      this.text = text;
      this.bean = bean;
    }
  }
}
