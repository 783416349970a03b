package com.acme.embedded;

import com.acme.web.ImportServlet;
import com.acme.web.ShopResource;
import com.acme.web.ShopServlet;
import com.acme.web.SignInFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.ws.rs.core.Application;
import java.io.File;
import java.util.EnumSet;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.servlet.ServletContainer;
import org.springframework.web.context.support.AnnotationConfigWebApplicationContext;
import org.springframework.web.multipart.support.StandardServletMultipartResolver;
import org.springframework.web.servlet.DispatcherServlet;

/** Registers the shop in an embedded server. With {@code -Dservlet-only} it starts faster. */
final class ShopEndpoints {
  private ShopEndpoints() {}

  static void register(ServletContext context) {
    FilterRegistration.Dynamic signIn = context.addFilter("sign-in", new SignInFilter());
    signIn.setAsyncSupported(true);
    signIn.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, "/*");
    add(context, "servlet", new ShopServlet());
    if (System.getProperty("servlet-only") != null) {
      return;
    }
    add(context, "async", new ImportServlet());
    AnnotationConfigWebApplicationContext spring = new AnnotationConfigWebApplicationContext();
    spring.register(ShopController.class);
    spring.addBeanFactoryPostProcessor(
        beans ->
            beans.registerSingleton("multipartResolver", new StandardServletMultipartResolver()));
    add(context, "mvc", new DispatcherServlet(spring))
        .setMultipartConfig(new MultipartConfigElement(new File("").getAbsolutePath()));
    add(context, "rest", jersey(new ShopResource.PlainApplication()));
    add(context, "rest-catching", jersey(new ShopResource.CatchingApplication()));
  }

  private static Servlet jersey(Application application) {
    return new ServletContainer(
        ResourceConfig.forApplication(application)
            .property(ServerProperties.WADL_FEATURE_DISABLE, true));
  }

  private static ServletRegistration.Dynamic add(
      ServletContext context, String name, Servlet servlet) {
    ServletRegistration.Dynamic registration = context.addServlet(name, servlet);
    registration.addMapping("/" + name + "/*");
    registration.setAsyncSupported(true);
    registration.setLoadOnStartup(1);
    return registration;
  }
}
