package com.acme.web;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** The JAX-RS endpoint. */
@Path("/")
public class ShopResource {
  @POST
  @Path("{action}")
  @Produces("text/plain")
  public String run(@PathParam("action") String action, @QueryParam("value") String value) {
    return Actions.run(action, value);
  }

  /** Turns every exception into a 500. */
  public static class CatchAllMapper implements ExceptionMapper<Exception> {
    @Override
    public Response toResponse(Exception failure) {
      return Response.serverError().type("text/plain").entity(Actions.report(failure)).build();
    }
  }

  /** The resource with the mapper. */
  @ApplicationPath("/rest-catching")
  public static class CatchingApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
      return new HashSet<>(Arrays.asList(ShopResource.class, CatchAllMapper.class));
    }
  }

  /** The resources alone. */
  @ApplicationPath("/rest")
  public static class PlainApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
      return new HashSet<>(Arrays.asList(ShopResource.class, Imports.class));
    }
  }
}
