<?xml version="1.0"?>
<!-- xsltproc's training input: a page of invoices, by city. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:key name="city" match="order" use="@city"/>
  <xsl:template match="/orders">
    <html>
      <xsl:for-each select="order[generate-id() = generate-id(key('city', @city)[1])]">
        <h1><xsl:value-of select="concat(@city, ': ', count(key('city', @city)))"/></h1>
        <xsl:apply-templates select="key('city', @city)">
          <xsl:sort select="customer"/>
        </xsl:apply-templates>
      </xsl:for-each>
    </html>
  </xsl:template>
  <xsl:template match="order">
    <xsl:variable name="dear" select="item[@price &gt; 40]"/>
    <table id="o{@id}" title="{normalize-space(note)}">
      <xsl:if test="$dear"><xsl:attribute name="class">dear</xsl:attribute></xsl:if>
      <xsl:apply-templates select="item"/>
    </table>
  </xsl:template>
  <xsl:template match="item">
    <tr><td><xsl:value-of select="."/></td><td><xsl:value-of select="@price * @count"/></td></tr>
  </xsl:template>
</xsl:stylesheet>
