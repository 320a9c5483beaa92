<?xml version="1.0"?>
<!-- Regroups a bibliography by year, with the longest articles first. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="xml" encoding="UTF-8"/>
  <xsl:key name="year" match="article" use="@year"/>

  <xsl:template match="/catalogue">
    <years>
      <xsl:for-each select="article[count(. | key('year', @year)[1]) = 1]">
        <xsl:sort select="@year"/>
        <year number="{@year}" authors="{count(key('year', @year)/author)}">
          <xsl:apply-templates select="key('year', @year)">
            <xsl:sort select="pages" data-type="number" order="descending"/>
          </xsl:apply-templates>
        </year>
      </xsl:for-each>
    </years>
  </xsl:template>

  <xsl:template match="article">
    <entry id="{translate(@key, '/', '-')}">
      <xsl:copy-of select="title"/>
      <xsl:for-each select="author">
        <xsl:sort select="."/>
        <by><xsl:value-of select="."/></by>
      </xsl:for-each>
      <summary><xsl:value-of select="substring(abstract, 1, 60)"/></summary>
    </entry>
  </xsl:template>
</xsl:stylesheet>
