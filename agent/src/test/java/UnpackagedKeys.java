/** A class of an old application that has no packages. */
final class UnpackagedKeys {
  static final String REGION = "eu";

  private UnpackagedKeys() {}
}
