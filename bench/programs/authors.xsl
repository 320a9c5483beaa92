<?xml version="1.0"?>
<!-- Turns a bibliography into an index of its authors, in HTML. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8"/>
  <xsl:key name="family" match="author" use="substring-after(., ' ')"/>

  <xsl:template match="/catalogue">
    <html>
      <xsl:for-each select="article/author[
          generate-id() = generate-id(key('family', substring-after(., ' '))[1])]">
        <xsl:sort select="substring-after(., ' ')"/>
        <xsl:variable name="works" select="key('family', substring-after(., ' '))/.."/>
        <h2><xsl:value-of select="substring-after(., ' ')"/></h2>
        <p><xsl:value-of select="sum($works/pages)"/> pages</p>
        <ol>
          <xsl:apply-templates select="$works[@year >= 2005]">
            <xsl:sort select="@year" data-type="number" order="descending"/>
            <xsl:sort select="title"/>
          </xsl:apply-templates>
        </ol>
      </xsl:for-each>
    </html>
  </xsl:template>

  <xsl:template match="article">
    <li>
      <a href="{@key}"><xsl:value-of select="title"/></a>
      <xsl:if test="author[2]">, with <xsl:value-of select="count(author) - 1"/> more</xsl:if>
    </li>
  </xsl:template>
</xsl:stylesheet>
